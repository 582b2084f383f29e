"""Starts one `faultdrill serve`, and gives each test a session on it."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from drill import Drill


@pytest.fixture(scope="session")
def control() -> Iterator[httpx.Client]:
    program = os.environ.get("FAULTDRILL", "faultdrill")
    command = [program, "serve", str(Path(__file__).with_name("backend.yaml")), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            urls = (line.split()[1] for line in server.stdout if line.startswith("control "))
            url = next(urls, None)
            assert url, "faultdrill serve did not start"
            # A verdict may wait for a late write to land.
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


@pytest.fixture
def drill(control: httpx.Client) -> Iterator[Drill]:
    with closing(Drill(control)) as session:
        yield session
