#!/usr/bin/python3
"""Times each command on an input, and on ten times as much. Arguments: parts. Default: all."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import servers
from harness import (FAULTDRILL, ROOT, Command, ask, free_port, run_parts, saved, scratch, serving,
                     timed)

SOUND = ROOT / "examples/gateway/sound.yaml"
CARELESS = ROOT / "examples/gateway/careless.yaml"


def show(title: str, size: int, small: float, large: float) -> None:
    print(f"{title:34} {size:7}: {small:7.3f} s {10 * size:8}: {large:7.3f} s",
          f"  x{large / small:.1f}", flush=True)


def compare(title: str, size: int, command: Callable[[Path, int], Command]) -> None:
    def seconds(amount: int) -> float:
        with scratch() as folder:
            return timed([FAULTDRILL, *command(folder, amount)]).seconds
    show(title, size, seconds(size), seconds(10 * size))


def stack_of_tools(folder: Path, count: int) -> Path:
    tools = {f"get_{number}": {"arguments": {"id": "{{token}}"},
                               "backend": f"GET /kind-{number}/{{id}}"} for number in range(count)}
    return saved(folder / "stack.json", json.dumps(
        {"stack": {"policy": {"deadline": "5s", "retry": {"attempts": 2}}}, "tools": tools}))


def run() -> None:
    compare("run, tools", 10, lambda folder, count: ["run", "-c", stack_of_tools(folder, count)])
    compare("run, intents", 5000, lambda folder, count: ["run", *outage(folder, count)])


def replay() -> None:
    def recording(folder: Path, calls: int) -> Command:
        lines = (json.dumps({
            "ts": number / 20, "session": number % 50, "method": "tools/call",
            "params": {"name": "send_invoice" if number % 4 == 0 else "get_invoice",
                       "arguments": {"id": f"INV-{number}", "to": "a@example.com"}}})
                 for number in range(calls))
        return ["replay", saved(folder / "calls.jsonl", "\n".join(lines)), "-c", SOUND]
    compare("replay, calls", 4000, recording)


def outage(folder: Path, intents: int) -> Command:
    scenario = {"tools": "write", "figures": ["signals", "load"],
                "checks": ["bounded-attempts", "no-duplicate-effects", "backs-off"],
                "phases": [{"script": {"status": 502, "commit": True, "chance": 0.5, "times": 9},
                            "traffic": {"intents": intents, "concurrency": 20}}]}
    return [saved(folder / "outage.json", json.dumps(scenario)), "-c", CARELESS]


def reports() -> None:
    size = 5000
    with scratch() as folder:
        for intents in size, 10 * size:
            timed([FAULTDRILL, "run", *outage(folder, intents), "--out", folder / str(intents)])
        for kind in "json", "junit", "html", "markdown":
            compare(f"check --{kind}, intents", size, lambda out, intents: [
                "check", folder / str(intents), f"--{kind}", out / "report"])


def init() -> None:
    compare("init, tools", 10, lambda folder, tools: [
        "init", "-c", folder / "stack.yaml", "--backend-env", "URL", "--",
        sys.executable, ROOT / "bench/stacks/many_tools.py", str(tools)])


def explore() -> None:
    compare("explore, cases", 1000, lambda folder, cases: [
        "explore", "-c", SOUND, "--seed", "1", "--cases", str(cases), "--depth", "5"])


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def control_times(size: int) -> dict[str, float]:
    port, control = free_port(), free_port()
    routes = [{"name": f"r{number}", "match": f"POST /kind-{number}/{{id}}"}
              for number in range(size)]

    def make_calls() -> None:
        for number in range(size):
            token = ask(control, "POST /calls", {"route": f"r{number}"})["token"]
            ask(port, f"POST /kind-{number}/{token}")
            ask(control, f"POST /calls/{token}/end", {"outcome": "success"})

    def read_all(path: str) -> None:
        page = {"next": 0, "more": True}
        while page["more"]:
            page = ask(control, f"GET {path}?limit=100&from={page['next']}")

    with scratch() as folder:
        with serving([*servers.faultdrill(folder, port), "--control-port", str(control)], port):
            steps: dict[str, Callable[[], object]] = {
                "PUT /routes": lambda: ask(control, "PUT /routes", {"routes": routes}),
                "PUT /script": lambda: ask(control, "PUT /script", {"script": {"delay": "1us"}}),
                "a marked call on each": make_calls,
                "GET /history": lambda: read_all("/history"),
                "GET /ledger": lambda: read_all("/ledger"),
                "GET /verdict": lambda: ask(control, "GET /verdict"),
                "POST /reset": lambda: ask(control, "POST /reset")}
            return {title: seconds_of(step) for title, step in steps.items()}


def control() -> None:
    size = 500
    small, large = control_times(size), control_times(10 * size)
    for title in small:
        show(f"{title}, routes", size, small[title], large[title])


run_parts(sys.argv[1:], run, replay, reports, init, explore, control)
