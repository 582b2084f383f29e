"""Just enough of an MCP server: the handshake, tools and cancellation, over stdio."""

import asyncio
import json
import sys
import traceback
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603


@dataclass(frozen=True)
class Tool:
    description: str
    parameters: tuple[str, ...]
    read_only: bool
    run: Callable[[Json], Awaitable[Json]]

    def describe(self, name: str) -> Json:
        return {
            "name": name,
            "description": self.description,
            "inputSchema": {
                "type": "object",
                "properties": {parameter: {"type": "string"} for parameter in self.parameters},
                "required": self.parameters,
            },
            "annotations": {"readOnlyHint": self.read_only},
        }


def success(text: str) -> Json:
    return {"content": [{"type": "text", "text": text}], "isError": False}


def failure(reason: str) -> Json:
    return success(f"{reason} Do not retry this tool; tell the user.") | {"isError": True}


def serve(tools: dict[str, Tool]) -> None:
    """Answers calls concurrently until stdin closes."""
    asyncio.run(_read_messages(tools))


async def _read_messages(tools: dict[str, Tool]) -> None:
    running: dict[int | str, asyncio.Task[None]] = {}

    async def answer(request: Json) -> None:
        try:
            reply = await _dispatch(tools, request["method"], request.get("params", {}))
        except Exception as error:
            traceback.print_exc()
            reply = _error(INTERNAL_ERROR, repr(error))
        finally:
            del running[request["id"]]
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"]} | reply), flush=True)

    while line := await asyncio.to_thread(sys.stdin.readline):
        message = json.loads(line)
        if "id" in message:
            running[message["id"]] = asyncio.create_task(answer(message))
        elif message["method"] == "notifications/cancelled":
            if task := running.get(message["params"]["requestId"]):
                task.cancel()


async def _dispatch(tools: dict[str, Tool], method: str, params: Json) -> Json:
    match method:
        case "initialize":
            return {"result": {
                "protocolVersion": "2025-11-25",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "invoices", "version": "1.0.0"},
            }}
        case "ping":
            return {"result": {}}
        case "tools/list":
            return {"result": {"tools": [tool.describe(name) for name, tool in tools.items()]}}
        case "tools/call" if params["name"] in tools:
            return {"result": await tools[params["name"]].run(params.get("arguments", {}))}
        case "tools/call":
            return _error(INVALID_PARAMS, f"Unknown tool: {params['name']}")
    return _error(METHOD_NOT_FOUND, f"Unknown method: {method}")


def _error(code: int, message: str) -> Json:
    return {"error": {"code": code, "message": message}}
