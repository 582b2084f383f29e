"""A small client for faultdrill's control API. Copy it, with conftest.py, into your own suite."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx
import pytest


class Drill:
    """One session: a backend port, a ledger and a history that no other test shares."""

    def __init__(self, control: httpx.Client) -> None:
        self._control = control
        opened = _answer(control.post("/sessions"))
        self._session: str = opened["session"]
        self.backend: str = opened["backend"]

    def close(self) -> None:
        _answer(self._control.delete(f"/sessions/{self._session}"))

    def ask(self, method: str, path: str, body: object = None) -> Any:
        params = {"session": self._session}
        return _answer(self._control.request(method, path, params=params, json=body))

    def inject(self, route: str, *steps: object) -> None:
        self.ask("PUT", "/script", {"route": route, "script": steps})

    @contextmanager
    def call(self, route: str, *unknown: type[Exception]) -> Iterator[str]:
        """Marks one call, and gives the token that its requests must carry.

        `unknown` are the exceptions by which the client says that a write may have happened.
        """
        token = self.ask("POST", "/calls", {"route": route})["token"]
        end = {"outcome": "success"}
        try:
            yield token
        except Exception as error:
            outcome = "unknown" if isinstance(error, unknown) else "failure"
            end = {"outcome": outcome, "text": repr(error)}
            raise
        finally:
            self.ask("POST", f"/calls/{token}/end", end)

    def require_pass(self) -> None:
        """Inconclusive fails too: a fault that never fired proves nothing."""
        report = self.ask("GET", "/verdict")
        if report["verdict"] == "pass":
            return
        lines = [f"faultdrill: {report['verdict']}"]
        for check in report["scenarios"][0]["checks"]:
            if check["verdict"] in ("fail", "inconclusive"):
                lines.append(f"{check['name']}: {check['summary']}")
                lines += [f"  {each['t_s']:.3f} s  {each['text']}" for each in check["evidence"]]
        pytest.fail("\n".join(lines), pytrace=False)


def _answer(response: httpx.Response) -> Any:
    if response.is_error:
        raise RuntimeError(response.json()["error"]["message"])
    return response.json()
