"""A sound server that refuses any answer that does not fit the API's description."""

import json
from pathlib import Path

import httpx
import jsonschema
import yaml

from call import call_crm
from invoices import invoice_tools
from mcp_stdio import Json, serve

COMPONENTS = yaml.safe_load(Path("openapi.yaml").read_text())["components"]


async def call_and_validate(request: httpx.Request) -> Json:
    result = await call_crm(request)
    if not result.get("isError"):
        name = "Invoice" if request.method == "GET" else "Send"
        schema = {"$ref": f"#/components/schemas/{name}", "components": COMPONENTS}
        jsonschema.validate(json.loads(result["content"][0]["text"]), schema)
    return result


if __name__ == "__main__":
    serve(invoice_tools(call_and_validate))
