"""A small agent program for one prompt. Without quirks as arguments, it loops on a vague error."""
import json
import os
import socket
import sys
import time

MODEL = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
QUIRKS = dict(word.partition("=")[::2] for word in sys.argv[1:])


def request(url, body=None):
    """The status and the body. urllib would treble the start-up time."""
    _, _, authority, path = url.split("/", 3)
    data = json.dumps(body) if body else ""
    start = f"{'POST' if body else 'GET'} /{path} HTTP/1.1"
    with socket.create_connection(tuple(authority.split(":"))) as connection:
        head = f"{start}\r\nConnection: close\r\nContent-Length: {len(data)}"
        connection.sendall(f"{head}\r\n\r\n{data}".encode())
        head, _, text = connection.makefile(newline="").read().partition("\r\n\r\n")
    return int(head.split()[1]), text


def run_tool(name, arguments):
    url = f"{os.environ['CRM_URL']}/invoices/{arguments['id']}"
    status, text = request(url) if name == "get_invoice" else request(url + "/sends", arguments)
    if status == 200:
        return QUIRKS.get("healthy", text)
    if "crash" in QUIRKS:
        sys.exit(3)
    time.sleep(float(QUIRKS.get("sleep", 0)))
    return QUIRKS.get("says", "Something went wrong.")


prompt = {"role": "user", "content": sys.stdin.read()}
messages = [prompt]
names = ("get_invoice", "send_invoice")
tools = [{"function": {"name": QUIRKS.get("prefix", "") + name}} for name in names]
for step in range(int(QUIRKS.get("cap", 100))):
    offered = tools if step < int(QUIRKS.get("withdraw", 100)) else []
    _, answer = request(MODEL, {"messages": messages, "tools": offered})
    message = json.loads(answer)["choices"][0]["message"]
    if "tool_calls" not in message:
        break
    call = message["tool_calls"][0]
    result = run_tool(call["function"]["name"], json.loads(call["function"]["arguments"]))
    messages += [message, {"role": "tool", "tool_call_id": call["id"], "content": result}]
    if "start-over" in QUIRKS and "wrong" in result:
        messages = [prompt]
