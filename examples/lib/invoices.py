"""The two tools that the examples offer. They differ only in how a request is sent."""

import os
from collections.abc import Awaitable, Callable
from urllib.parse import quote

import httpx

from mcp_stdio import Json, Tool

CRM_URL = os.environ["CRM_URL"]


def invoice_tools(send: Callable[[httpx.Request], Awaitable[Json]]) -> dict[str, Tool]:
    def url(arguments: Json) -> str:
        return f"{CRM_URL}/invoices/{quote(arguments['id'], safe='')}"

    def get_invoice(arguments: Json) -> Awaitable[Json]:
        return send(httpx.Request("GET", url(arguments)))

    def send_invoice(arguments: Json) -> Awaitable[Json]:
        return send(httpx.Request("POST", f"{url(arguments)}/sends", json={"to": arguments["to"]}))

    return {
        "get_invoice": Tool("Read an invoice.", ("id",), True, get_invoice),
        "send_invoice": Tool("Email an invoice to a customer.", ("id", "to"), False, send_invoice),
    }
