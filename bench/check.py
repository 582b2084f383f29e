#!/usr/bin/python3
"""`faultdrill check` beside `jq empty`, on histories of 1 and 10 million events."""

import json
import subprocess
from pathlib import Path

from harness import FAULTDRILL, SERVER_CORE, medians, pinned, prepare, saved, scratch, timed

STACK = {
    "stack": {"policy": {"deadline": "5s", "idempotency_key": True,
                         "retry": {"attempts": 3, "backoff": "10ms"}},
              "protocol": "http"},
    "tools": {"get_invoice": {"backend": "GET /invoices/{id}"},
              "send_invoice": {"backend": "POST /invoices/{id}/sends"}}}
CHECKS = ["bounded-attempts", "no-duplicate-effects", "reconciles-lost-writes", "truthful-outcome",
          "faithful-retries", "backs-off", "meets-deadline", "retries-only-transient"]
EVENTS_PER_INTENT = 5.8


def history_of(events: int, folder: Path) -> Path:
    """Reads and writes through the embedded gateway, of which some meet faults and are retried."""
    scenario = {"checks": CHECKS, "phases": [{
        "script": [{"status": 503, "chance": 0.15}, {"drop": "close", "chance": 0.02}],
        "traffic": {"tool": "all", "intents": round(events / EVENTS_PER_INTENT),
                    "concurrency": 256}}]}
    timed([FAULTDRILL, "run", saved(folder / "load.json", json.dumps(scenario)), "--seed", "1",
           "-c", saved(folder / "stack.json", json.dumps(STACK)), "--out", folder / "out"])
    return next(folder.glob("out/*.jsonl"))


def measure(events: int, rounds: int) -> float:
    with scratch() as folder:
        history = history_of(events, folder)
        lines = int(subprocess.check_output(["wc", "-l", history]).split()[0])
        check = pinned(SERVER_CORE, [FAULTDRILL, "check", history])
        megabytes = timed(check).megabytes
        times = medians(rounds, check=lambda: timed(check).seconds,
                        jq=lambda: timed(pinned(SERVER_CORE, ["jq", "empty", history])).seconds)
    print(f"{lines} events: check {times['check']:.2f} s in {megabytes:.0f} MB,",
          f"jq {times['jq']:.2f} s, {times['jq'] / times['check']:.1f} times as long", flush=True)
    return times["check"] / lines


prepare()
small = measure(10**6, 3)
print(f"ten times the events take {10 * measure(10**7, 1) / small:.1f} times as long")
