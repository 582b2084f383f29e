"""A stdio MCP server that works until its backend fails, and then does as its argument says."""

import json
import os
import sys
import time
import urllib.request

MANNER = sys.argv[1]


def reply(number, result):
    sys.stdout.buffer.write(b'{"jsonrpc": "2.0", "id": %d, "result": %s}\n' % (number, result))
    sys.stdout.flush()


def misbehave(number):
    if MANNER == "wrong-id":
        reply(number + 1000, b'{"content": []}')
    elif MANNER == "gigabyte":
        for _ in range(1024):
            sys.stdout.buffer.write(b"x" * 2**20)
        print(flush=True)
    elif MANNER == "deep":
        reply(number, b"[" * 10**5 + b"]" * 10**5)
    elif MANNER == "latin-1":
        reply(number, b'{"isError": true, "content": [{"type": "text", "text": "\xe9chec"}]}')
    elif MANNER == "closes-stdout":
        os.close(1)
        time.sleep(600)
    elif MANNER == "floods-stdout":
        while True:
            os.write(1, b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n' * 1000)
    elif MANNER == "floods-stderr":
        while True:
            os.write(2, b"x" * 2**16)


for line in sys.stdin:
    message = json.loads(line)
    if message["method"] == "tools/call":
        name = message["params"]["arguments"]["id"]
        try:
            urllib.request.urlopen(f"{os.environ['URL']}/invoices/{name}").close()
        except OSError:
            misbehave(message["id"])
            continue
    if "id" in message:
        reply(message["id"], b'{"protocolVersion": "2025-03-26", "tools": [], "content": []}')
