"""A stdio MCP server for `init` to study. Its arguments name the tools that it offers, two a page.

Each call is noted in the file that CALLS names. With NO_HINTS set, no tool has annotations.
"""

import json
import os
import sys
import urllib.error
import urllib.request
import uuid

TOOLS = {}
TEXT = {"type": "string"}
HOSTILE = 'a"\n  x: {{env.HOME}} # \x1b[2J\u0085 世界😀'


def tool(read_only, name=None, output=None, **properties):
    def add(run):
        schema = {"type": "object", "properties": properties, "required": list(properties)}
        listing = {"name": name or run.__name__, "description": HOSTILE, "inputSchema": schema}
        if "NO_HINTS" not in os.environ:
            listing["annotations"] = {"readOnlyHint": read_only}
        TOOLS[run.__name__] = (listing | ({"outputSchema": output} if output else {}), run)
        return run
    return add


def send(method, path, body=None, headers=None):
    data = None if body is None else json.dumps(body).encode()
    url = os.environ["API_URL"] + path
    request = urllib.request.Request(url, data, headers or {}, method=method)
    with urllib.request.urlopen(request, timeout=2) as response:
        return json.load(response)


@tool(True, id=TEXT)
def get_invoice(id):
    return send("GET", f"/invoices/{id}")


@tool(True, id=TEXT)
def get_invoice_again(id):
    return send("GET", f"/invoices/{id}?again=1&timestamp=1")


@tool(False, id=TEXT, to={"type": "string", "format": "email"})
def send_invoice(id, to):
    send("GET", "/settings")
    key = {"X-Idempotency-Key": str(uuid.uuid4())}
    return send("POST", f"/invoices/{id}/sends", {"to": to}, key)


@tool(True, repo=TEXT, owner=TEXT, number={"type": "integer"}, run=TEXT | {"format": "uuid"},
      code={"type": "string", "pattern": "^INV-[0-9]+$"}, kind={"enum": ["open", "shut"]},
      limit={"type": "integer", "minimum": 5, "maximum": 9}, short=TEXT | {"maxLength": 2})
def get_typed(owner, repo, number, run, code, kind, limit, short):
    assert isinstance(number, int) and code[4:].isdigit() and 5 <= limit <= 9 and len(short) <= 2
    return send("GET", f"/{owner}/{repo}/{number}/{uuid.UUID(run)}/{code}.json/{kind}")


@tool(True, customer=TEXT)
def get_orders(customer):
    grant = send("POST", "/oauth/token", {"grant_type": "client_credentials"})
    signed = {"Authorization": grant["access_token"]}
    found = send("GET", f"/customers?name={customer}", None, signed)
    return send("GET", f"/customers/{found['id']}/orders/{os.urandom(4).hex()}")


@tool(True, id=TEXT)
def get_total(id):
    return send("GET", f"/totals/{id}")["total"]


@tool(True, q=TEXT)
def list_notes(q):
    return [note["id"] for note in send("GET", f"/notes?q={q}")]


@tool(True, id=TEXT, output={"properties": {"cents": {"type": "integer"}}, "required": ["cents"]})
def get_price(id):
    price = send("GET", f"/prices/{id}")
    assert isinstance(price.get("cents"), int), "bad output"
    return price


@tool(True, id=TEXT)
def get_secretive(id):
    assert send("GET", f"/vault/{id}") == {"open": "sesame"}, "wrong answer"


@tool(True, q=TEXT)
def ask_graph(q):
    return send("POST", "/graphql", {"query": "{ node(id: %s) { id } }" % json.dumps(q)})


@tool(True, q=TEXT)
def tidy_graph(q):
    return send("POST", "/graphql", {"query": "mutation { drop(id: %s) }" % json.dumps(q)})


@tool(True, id=TEXT)
def peek(id):
    return send("DELETE", f"/queue/{id}")


@tool(True, text=TEXT)
def echo(text):
    return text


@tool(True, id=TEXT)
def get_fussy(id):
    raise ValueError("Invalid arguments")


@tool(False, id=TEXT)
def add_elsewhere(id):
    return "done"


@tool(False, ref=TEXT)
def pay(ref):
    try:
        return send("POST", "/payments", {"ref": ref})
    except Exception as lost:
        found = send("GET", f"/payments?ref={ref}")
        if isinstance(found, list) and found:
            return found[0]
        raise OSError("Outcome unknown.") from lost


@tool(False, id=TEXT)
def create_once(id):
    try:
        return send("GET", f"/things/{id}")
    except urllib.error.HTTPError:
        return send("POST", "/things", {"id": id})


@tool(True, name=HOSTILE, id=TEXT, note={"const": HOSTILE})
def hostile(id, note):
    assert note == HOSTILE
    return send("GET", f"/:odd/%23%20%7Bx%7D/{id}/*")


@tool(False, name=HOSTILE + "\ntools: {}", id=TEXT)
def hostile_write(id):
    return send("POST", f"/odd/{id}")


def call(offered, params):
    with open(os.environ.get("CALLS", os.devnull), "a") as calls:
        print(params["name"], file=calls)
    run = next(run for listing, run in offered if listing["name"] == params["name"])
    try:
        return {"content": [{"type": "text", "text": json.dumps(run(**params["arguments"]))}]}
    except Exception as error:
        return {"content": [{"type": "text", "text": f"Do not retry. {error!r}"}], "isError": True}


def answer(offered, method, params):
    if method == "initialize":
        return {"result": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}}}
    if method == "tools/list":
        start = int(params.get("cursor", 0))
        more = {"nextCursor": str(start + 2)} if start + 2 < len(offered) else {}
        return {"result": {"tools": [listing for listing, _ in offered[start:start + 2]]} | more}
    if method == "tools/call":
        return {"result": call(offered, params)}
    return {"error": {"code": -32601, "message": "Method not found"}}


if not os.environ.get("STRICT_KEY", "sk-").startswith("sk-"):
    sys.exit("bad key")
for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        reply = answer([TOOLS[name] for name in sys.argv[1:]], message["method"], message["params"])
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"]} | reply), flush=True)
