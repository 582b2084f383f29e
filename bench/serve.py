#!/usr/bin/python3
"""`faultdrill serve` with its history on, beside its peers. Arguments: parts. Default: all."""

import json
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import servers
from harness import Command, free_port, medians, run_parts, saved, scratch, serving, wrk

Start = Callable[[Path, int], Command]
ROUTES = 1000

POSTS = """
local count = 0
request = function()
  count = count + 1
  local body = '{"amount":' .. 1000 + count % 9000 .. ',"currency":"EUR","to":"a@example.com"}'
  return "POST /accounts-" .. count % ROUTES .. "/" .. count .. "/payments HTTP/1.1\\r\\n" ..
    "Host: localhost\\r\\nContent-Type: application/json\\r\\nContent-Length: " .. #body ..
    "\\r\\nIdempotency-Key: 6f1c2a9e-52b4-4d1e-a7c3-" .. 100000000000 + count ..
    "\\r\\n\\r\\n" .. body
end
""".replace("ROUTES", str(ROUTES))


def mountebank(folder: Path, port: int) -> Command:
    return servers.mountebank(folder, port, free_port())


def rate_of(start: Start, script: str = "", warm_up: int = 0) -> float:
    port = free_port()
    with scratch() as folder:
        options: Command = ["-s", saved(folder / "load.lua", script)]
        with serving(start(folder, port), port):
            if warm_up:
                wrk(port, *options, seconds=warm_up)
            load = wrk(port, *options)
        for history in folder.glob("out/*.jsonl"):
            recorded = subprocess.check_output(["grep", "-c", '"event":"request"', history])
            assert int(recorded) >= load.answers, "the history lacks requests"
    return load.rate


def show_rates(rates: dict[str, float]) -> None:
    for name, rate in rates.items():
        print(f"{name:11} {rate:7.0f}/s  faultdrill is {rates['faultdrill'] / rate:.2f} times that")


def gets() -> None:
    rates = medians(5, faultdrill=lambda: rate_of(servers.faultdrill),
                    nginx=lambda: rate_of(servers.nginx))
    show_rates(rates | {"WireMock": rate_of(servers.wiremock, warm_up=25),
                        "Mountebank": rate_of(mountebank, warm_up=3)})


def posts() -> None:
    """Each has a new idempotency key and a JSON body, and its answer is filled from both."""
    answer = {"id": "{{commit.id}}", "account": "{{path.id}}", "amount": "{{body.amount}}"}
    routes = [{"match": f"POST /accounts-{number}/{{id}}/payments",
               "respond": {"status": 201, "json": answer}} for number in range(ROUTES)]
    prefixes = [f"/accounts-{number}/" for number in range(ROUTES)]
    show_rates(medians(
        5, faultdrill=lambda: rate_of(lambda *at: servers.faultdrill(*at, *routes), POSTS),
        nginx=lambda: rate_of(lambda *at: servers.nginx(*at, *prefixes), POSTS)))


def hold(connections: int, spread: bool) -> None:
    """With `spread`, the first requests come 1 ms apart; otherwise as fast as wrk can send."""
    seconds = 6
    script = f"""wrk.path = "/held"
                 local sent = 0
                 delay = function()
                   sent = sent + 1
                   return sent < {connections * spread} and sent or 0
                 end"""
    route = {"match": "GET /held", "script": {"delay": "1s", "times": "forever"}}
    port = free_port()
    with scratch() as folder:
        with serving(servers.faultdrill(folder, port, route), port) as server:
            load = wrk(port, "-s", saved(folder / "load.lua", script),
                       connections=connections, seconds=seconds)
            megabytes = server.megabytes()
        events = [json.loads(line) for line in (folder / "out/serve.jsonl").open()]
    due = {event["id"]: event["t"] + 10**6 for event in events if event.get("target") == "/held"}
    late = [abs(event["t"] - due[event["request"]]) / 1000 for event in events
            if event.get("status") and event["request"] in due]
    # An answer in the last second would have to come in no time at all.
    print(f"{connections} connections, {'spread' if spread else 'at once'}:",
          f"{load.answers} answers where {connections * (seconds - 1)} are due,",
          f"{megabytes:.0f} MB; 99% of delays end within",
          f"{statistics.quantiles(late, n=100)[98]:.2f} ms of their time")


def held() -> None:
    hold(5000, spread=False)
    hold(1000, spread=True)
    hold(1000, spread=False)


def time_to_ready(start: Start) -> float:
    port = free_port()
    with scratch() as folder, serving(start(folder, port), port) as server:
        return server.ready_s


def ready() -> None:
    times = medians(5, faultdrill=lambda: time_to_ready(servers.faultdrill),
                    WireMock=lambda: time_to_ready(servers.wiremock),
                    Mountebank=lambda: time_to_ready(mountebank))
    for name, seconds in times.items():
        print(f"{name:11} {seconds * 1000:7.1f} ms",
              f"{seconds / times['faultdrill']:5.0f} times as long")


run_parts(sys.argv[1:], gets, posts, held, ready)
