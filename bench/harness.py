"""Starts pinned programs, loads them with wrk, and reads what they used."""

import contextlib
import http.client
import json
import os
import re
import resource
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
FAULTDRILL = os.environ.get("FAULTDRILL", str(ROOT / "build/faultdrill"))
SERVER_CORE, CLIENT_CORE = sorted(os.sched_getaffinity(0))[:2]

Command = Sequence[str | Path]


def prepare() -> None:
    subprocess.run([ROOT / "scripts/install-packages", "bench"], check=True)
    os.environ["PATH"] += ":/usr/sbin"
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


def saved(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def pinned(core: int, command: Command) -> list[str]:
    return ["taskset", "-c", str(core), *map(str, command)]


def answers(port: int) -> bool:
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)) as client:
        client.sendall(b"GET /invoices/42 HTTP/1.1\r\nHost: localhost\r\n\r\n")
        return client.recv(12) == b"HTTP/1.1 200"
    return False


def ask(port: int, request: str, body: object = None) -> dict[str, Any]:
    """`request` is a method and a path. Raises unless the answer is a 2xx."""
    method, path = request.split(" ")
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as client:
        client.request(method, path, None if body is None else json.dumps(body))
        response = client.getresponse()
        text = response.read()
    assert response.status < 300, f"{request}: {response.status} {text!r}"
    return dict(json.loads(text or "{}"))


@dataclass
class Server:
    pid: int
    # From its start to its first 200.
    ready_s: float

    def megabytes(self, field: str = "VmHWM") -> float:
        return number_after(field + ":", Path(f"/proc/{self.pid}/status").read_text()) / 1024

    def descriptors(self) -> int:
        return len(os.listdir(f"/proc/{self.pid}/fd"))


@contextlib.contextmanager
def serving(command: Command, port: int, core: int = SERVER_CORE,
            waits: bool = True) -> Iterator[Server]:
    with tempfile.TemporaryFile("w+") as log:
        # The server inherits its core, since taskset's own start would count as the server's.
        os.sched_setaffinity(0, {core})
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log)
        os.sched_setaffinity(0, {CLIENT_CORE})
        try:
            while waits and process.poll() is None and not answers(port):
                time.sleep(0.0005)
            yield Server(process.pid, time.perf_counter() - start)
        finally:
            os.sched_setaffinity(0, {SERVER_CORE, CLIENT_CORE})
            process.terminate()
            if process.wait() not in (0, -15, 143):
                log.seek(0)
                raise SystemExit(f"{command[0]} ended with {process.returncode}:\n{log.read()}")


def number_after(label: str, text: str) -> float:
    found = re.search(re.escape(label) + r"\s*([\d.]+)", text)
    return float(found[1]) if found else 0


@dataclass
class Load:
    answers: int
    rate: float
    output: str


def wrk(port: int, *options: str | Path, connections: int = 64, seconds: int = 3,
        core: int = CLIENT_CORE, healthy: bool = True) -> Load:
    command: Command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "20s",
                        *options, f"http://127.0.0.1:{port}/invoices/42"]
    output = subprocess.check_output(pinned(core, command), text=True)
    if healthy and re.search("Non-2xx|Socket errors", output):
        raise SystemExit(output)
    answered = int(re.findall(r"(\d+) requests in", output)[0])
    return Load(answered, number_after("Requests/sec:", output), output)


@dataclass
class Use:
    seconds: float
    megabytes: float
    status: int


def timed(command: Command) -> Use:
    """The peak comes from time(1), since a child of this process would start with its memory."""
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        done = subprocess.run(["time", "-f", "peak %M", "-o", report.name, *command],
                              capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode not in (0, 1, 3):
            raise SystemExit(done.stdout + done.stderr)
        return Use(seconds, number_after("peak", report.read()) / 1024, done.returncode)


def medians(rounds: int, **measures: Callable[[], float]) -> dict[str, float]:
    """The measures take turns, so that a change in the machine's speed meets them all."""
    taken = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {name: statistics.median(row[name] for row in taken) for name in measures}


def run_parts(wanted: Sequence[str], *parts: Callable[[], None]) -> None:
    by_name = {part.__name__: part for part in parts}
    if unknown := set(wanted) - set(by_name):
        raise SystemExit(f"there is no part {unknown.pop()}; there are: {', '.join(by_name)}")
    prepare()
    for name in wanted or by_name:
        print(f"== {name}", flush=True)
        by_name[name]()
