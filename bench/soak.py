#!/usr/bin/python3
"""`serve` at full load with mixed faults, and its control API in use. Argument: seconds (600).

It fails unless the client, the counters and the history agree, and nothing leaks. The history
takes about 30 MB a second in $TMPDIR. FAULTDRILL=build-threads/faultdrill looks for races.
"""

import os
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import servers
from harness import CLIENT_CORE, ROOT, Server, ask, free_port, pinned, prepare, scratch, serving

# No 2xx is lost, so the client knows how many writes must have committed.
SCRIPT: list[dict[str, object]] = [
    {"times": 200}, {"status": 429, "retry_after": "1s", "times": 5}, {"status": 503, "times": 5},
    {"delay": "2ms"}, {"drop": "reset", "commit": True}, {"times": 50}, {"commit": "5ms"},
    {"status": 500, "commit": False}, {"slow_body": "2ms"}]
ROUTES = [{"match": "GET /orders/{id}", "script": [step for step in SCRIPT if "commit" not in step],
           "repeat": True},
          {"match": "POST /orders", "respond": {"status": 201}, "script": SCRIPT, "repeat": True}]
MOST_MEGABYTES = 400

COUNT_EVENTS = r"""
/^{"event":"request".*"target":"\/orders/ { count["sent"]++ }
/^{"event":"commit"/ { count["commit"]++ }
/^{"event":"response"/ { count[match($0, /"status":/) ? substr($0, RSTART + 9, 3) : "reset"]++ }
END { for (name in count) printf "saw %s %d\n", name, count[name] }
"""


def counts_in(text: str) -> Counter[str]:
    return Counter({name: int(count) for name, count in re.findall(r"saw (\w+) (\d+)", text)})


def steer(control: int, name: str, until: float) -> int:
    """Reads the loaded session, and takes one of its own through every change."""
    rounds = 0
    while time.monotonic() < until:
        for path in "/status", "/history?limit=50", "/ledger?limit=50", "/sessions":
            ask(control, f"GET {path}")
        port = int(ask(control, "POST /sessions", {"name": name})["backend"].rsplit(":")[-1])
        own = f"?session={name}"
        ask(control, f"PUT /script{own}", {"script": {"delay": "1ms"}})
        token = ask(control, f"POST /calls{own}", {"route": "POST /orders"})["token"]
        ask(port, "POST /orders", {"reference": token})
        ask(control, f"POST /calls/{token}/end{own}", {"outcome": "success"})
        assert ask(control, f"GET /verdict{own}&check=no-duplicate-effects")["verdict"] == "pass"
        for change in "POST /refuse", "POST /heal", "POST /reset":
            ask(control, change + own)
        ask(control, f"DELETE /sessions/{name}")
        rounds += 1
        time.sleep(0.1)
    return rounds


def load(server: Server, port: int, control: int, folder: Path, seconds: int) -> Counter[str]:
    client = subprocess.Popen(
        pinned(CLIENT_CORE, ["wrk", "-t1", "-c64", "-d24h", "--timeout", "30s", "-s",
                             ROOT / "bench/soak.lua", f"http://127.0.0.1:{port}",
                             "--", folder / "stop"]),
        stdout=subprocess.PIPE, text=True)
    try:
        with ThreadPoolExecutor() as pool:
            steering = [pool.submit(steer, control, f"worker-{number}", time.monotonic() + seconds)
                        for number in range(4)]
            for tenth in range(10):
                time.sleep(seconds / 10)
                print(f"{(tenth + 1) * seconds / 10:4.0f} s: {server.megabytes('VmRSS'):.0f} MB,",
                      f"{server.descriptors()} descriptors", flush=True)
        print(sum(each.result() for each in steering), "rounds of the control API")
        (folder / "stop").touch()
        time.sleep(3)
    finally:
        client.send_signal(signal.SIGINT)
    return counts_in(client.communicate()[0])


def soak(seconds: int) -> None:
    port, control = free_port(), free_port()
    with scratch() as folder:
        command = [*servers.faultdrill(folder, port, *ROUTES), "--control-port", str(control)]
        with serving(command, port) as server:
            time.sleep(0.5)
            descriptors = server.descriptors()
            is_sanitized = "libtsan" in Path(f"/proc/{server.pid}/maps").read_text()
            client = load(server, port, control, folder, seconds)
            time.sleep(0.5)
            leaked, peak = server.descriptors() - descriptors, server.megabytes()
            counters = ask(control, "GET /status")["counters"]
        history = counts_in(subprocess.check_output(
            ["awk", COUNT_EVENTS, folder / "out/serve.jsonl"], text=True))
    # Less the request that showed it to be ready.
    history["200"] -= 1
    client["commit"] = client["201"] + client["reset"]
    print("client ", sorted(client.items()), "\nhistory", sorted(history.items()))
    print(f"ledger: {counters['commits']} commits; peak {peak:.0f} MB; {leaked} descriptors leaked")
    assert client == history and counters["requests"] - 1 == client["sent"]
    assert counters["commits"] == client["commit"] and leaked == 0
    assert peak < MOST_MEGABYTES or is_sanitized


prepare()
os.environ["TSAN_OPTIONS"] = f"suppressions={ROOT}/bench/soak.tsan"
soak(int(sys.argv[1]) if len(sys.argv) > 1 else 600)
