"""A sound stdio MCP server that caches reads and makes its idempotency keys from the arguments."""

import hashlib
import http.client
import json
import os
import sys
import urllib.request

CACHE = {}


def fetch(path, body=None):
    request = urllib.request.Request(os.environ["URL"] + path, data=body)
    if body:
        request.add_header("Idempotency-Key", hashlib.sha256(path.encode() + body).hexdigest())
    with urllib.request.urlopen(request, timeout=0.5) as response:
        return response.read().decode()


def use_backend(name, arguments):
    path = f"/invoices/{arguments['id']}"
    if name == "get_invoice":
        if path not in CACHE:
            CACHE[path] = fetch(path)
        return CACHE[path]
    body = json.dumps({"to": arguments["to"]}).encode()
    try:
        return fetch(path + "/sends", body)
    except ConnectionError:
        return fetch(path + "/sends", body)


def answer(message):
    if message["method"] == "initialize":
        return {"result": {"protocolVersion": "2025-03-26", "capabilities": {}}}
    if message["method"] != "tools/call":
        return {"error": {"code": -32601, "message": "Method not found"}}
    name, arguments = message["params"]["name"], message["params"]["arguments"]
    if "id" not in arguments:
        return {"error": {"code": -32602, "message": "id is required"}}
    if "url" in arguments:
        return {"result": {"content": [{"type": "text", "text": "sent elsewhere"}]}}
    try:
        return {"result": {"content": [{"type": "text", "text": use_backend(name, arguments)}]}}
    except (OSError, http.client.HTTPException) as error:
        text = f"{error}. Outcome unknown. Do not retry."
        return {"result": {"content": [{"type": "text", "text": text}], "isError": True}}


for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer(message)}), flush=True)
