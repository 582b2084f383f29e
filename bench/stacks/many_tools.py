"""A stdio MCP server with as many read tools as its argument says."""

import json
import os
import sys
import urllib.request

TOOLS = [{"name": f"get_{number}", "annotations": {"readOnlyHint": True},
          "inputSchema": {"type": "object", "required": ["id"],
                          "properties": {"id": {"type": "string"}}}}
         for number in range(int(sys.argv[1]))]

for line in sys.stdin:
    message = json.loads(line)
    result: dict[str, object] = {"protocolVersion": "2025-06-18", "capabilities": {},
                                 "tools": TOOLS}
    if message["method"] == "tools/call":
        name, arguments = message["params"]["name"], message["params"]["arguments"]
        with urllib.request.urlopen(f"{os.environ['URL']}/{name}s/{arguments['id']}") as response:
            result = {"content": [{"type": "text", "text": response.read().decode()}]}
    if "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)
