"""A stdio MCP server that makes one attempt at a time. Its arguments name its quirks."""

import http.client
import json
import os
import random
import sys
import threading
import time
import urllib.request

QUIRKS = set(sys.argv[1:])
random.seed(1)


def fetch(method, path, headers=None):
    request = urllib.request.Request(os.environ["URL"] + path, method=method, headers=headers or {})
    with urllib.request.urlopen(request, timeout=0.5) as response:
        return response.read().decode()


def poll():
    while True:
        time.sleep(0.05)
        try:
            fetch("GET", "/invoices/health")
        except OSError:
            pass


def use_backend(params):
    name = "fixed" if "no-token" in QUIRKS else params["arguments"]["id"]
    headers = {"traceparent": params["_meta"]["traceparent"]} if "traces" in QUIRKS else {}
    path = f"/invoices/{name}"
    if "secrets" in QUIRKS:
        headers |= {"Authorization": "Bearer bearer-s3cret", "Cookie": "sid=cookie-s3cret"}
        path += "?api_key=query-s3cret"
    if params["name"] == "send_invoice":
        if "reads-first" in QUIRKS:
            fetch("GET", path, headers)
        return fetch("POST", f"/invoices/{name}/sends", headers)
    if "pages" in QUIRKS:
        return "".join(fetch("GET", f"{path}?page={page}", headers) for page in range(3))
    try:
        return fetch("GET", path, headers)
    except OSError as error:
        raise OSError(f"{error} for {path} with {' '.join(headers.values())}") from error


def with_retry(params):
    if "unsteady" in QUIRKS:
        time.sleep(random.uniform(2.5, 4))
    try:
        return use_backend(params)
    except OSError:
        if "retries" not in QUIRKS:
            raise
    time.sleep(random.uniform(3, 3.4))
    return use_backend(params)


def call(params):
    try:
        return {"content": [{"type": "text", "text": with_retry(params)}]}
    except (OSError, http.client.HTTPException) as error:
        if "dies" in QUIRKS:
            sys.exit("unhandled backend error")
        text = f"{error}. Outcome unknown. Do not retry."
        return {"content": [{"type": "text", "text": text}], "isError": True}


def answer(message):
    if message["method"] == "initialize":
        return {"result": {"protocolVersion": "2025-03-26", "capabilities": {}}}
    if message["method"] == "tools/list":
        return {"result": {"tools": [{"name": "get_invoice"}, {"name": "send_invoice"}]}}
    if message["method"] == "tools/call":
        return {"result": call(message["params"])}
    if "dies-on-probe" in QUIRKS:
        sys.exit("unknown method")
    return {"error": {"code": -32601, "message": "Method not found"}}


if "polls" in QUIRKS:
    threading.Thread(target=poll, daemon=True).start()
for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        reply = json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer(message)})
        if "noisy" in QUIRKS:
            print("x" * 1_000_000, file=sys.stderr)
            reply = f'debug\n{{"id": 999999, "result": {{}}}}\n{reply}\n{reply}'
        print(reply, flush=True)
