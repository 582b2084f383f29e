#!/usr/bin/python3
"""The driver beside wrk, and the embedded gateway beside nginx. Arguments: parts. Default: all."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import servers
from harness import (CLIENT_CORE, FAULTDRILL, Command, free_port, medians, pinned, run_parts,
                     saved, scratch, serving, timed, wrk)

SECONDS = 3


def wrk_rate(proxy: Callable[[Path, int, int], Command] | None) -> float:
    """The proxy has one core. wrk and the backend share the other, as they do in `run`."""
    port, backend_port = free_port(), free_port()
    with scratch() as folder, serving(servers.faultdrill(folder, backend_port), backend_port,
                                      CLIENT_CORE):
        if not proxy:
            return wrk(backend_port).rate
        with serving(proxy(folder, port, backend_port), port):
            return wrk(port).rate


def open_loop(rate: int, through_nginx: bool) -> dict[str, float]:
    backend_port = free_port()
    port = free_port() if through_nginx else backend_port
    with scratch() as folder:
        stack = saved(folder / "stack.json", json.dumps({
            "stack": {"url": f"http://127.0.0.1:{port}", "protocol": "http"},
            "backend": {"listen": f"127.0.0.1:{backend_port}"},
            "tools": {"get_invoice": {"backend": "GET /invoices/{id}"}}}))
        scenario = saved(folder / "load.json", json.dumps({
            "tools": "read", "watch": "10ms", "checks": ["meets-deadline"],
            "phases": [{"traffic": {"rate": f"{rate}/s", "for": f"{SECONDS}s"}}]}))
        run = pinned(CLIENT_CORE, [FAULTDRILL, "run", scenario, "-c", stack, "--real-time",
                                   "--out", folder / "out", "--json", folder / "report.json"])
        if through_nginx:
            # The backend does not listen yet, so nginx is asked for nothing.
            with serving(servers.nginx_proxy(folder, port, backend_port), port, waits=False):
                timed(run)
        else:
            timed(run)
        report = json.loads((folder / "report.json").read_text())
    figures: dict[str, float] = report["scenarios"][0]["runs"][0]["open_loop"]
    return figures


def driver() -> None:
    for through_nginx in True, False:
        theirs = medians(3, wrk=lambda: wrk_rate(servers.nginx_proxy if through_nginx else None))
        print("through nginx" if through_nginx else "straight to the backend",
              f"wrk makes {theirs['wrk']:.0f} calls a second", sep=": ")
        for share in 0.5, 0.6, 1:
            ours = open_loop(round(theirs["wrk"] * share), through_nginx)
            print(f"  asked for {share} times that, the driver sent",
                  f"{ours['sent_per_s'] / theirs['wrk']:.2f};",
                  f"{ours['calls'] - ours['succeeded']} failed;",
                  f"lag p99 {ours['lag_p99_s'] * 1000:.1f} ms;",
                  f"latency p99 {ours['latency_p99_s'] * 1000:.1f} ms")


def embedded(folder: Path, port: int, backend_port: int) -> Command:
    """With retries, a breaker and timeouts."""
    policy = json.dumps({"deadline": "5s", "attempt_timeout": "1s", "retry": {"attempts": 3},
                         "breaker": {"opens_after": 5, "open_for": "30s"}})
    return [FAULTDRILL, "gateway", saved(folder / "policy.json", policy), "--port", str(port),
            "--backend", f"http://127.0.0.1:{backend_port}"]


def proxy_rate(proxy: Callable[[Path, int, int], Command]) -> float:
    """The proxy has one core. wrk shares the other with an nginx that answers."""
    port, backend_port = free_port(), free_port()
    with scratch() as front, scratch() as back:
        with serving(servers.nginx(back, backend_port), backend_port, CLIENT_CORE):
            with serving(proxy(front, port, backend_port), port):
                return wrk(port).rate


def gateway() -> None:
    rates = medians(5, ours=lambda: proxy_rate(embedded),
                    nginx=lambda: proxy_rate(servers.nginx_proxy))
    print(f"gateway {rates['ours']:.0f}/s, nginx {rates['nginx']:.0f}/s,",
          f"ratio {rates['ours'] / rates['nginx']:.2f}")


run_parts(sys.argv[1:], driver, gateway)
