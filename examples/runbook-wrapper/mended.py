"""The wrapper without its faults, and with a flag file that switches the tools off."""

import os
from functools import partial
from pathlib import Path

import httpx

from breaker import Breaker
from call import Refused, call_crm
from crm import Reply, send_once
from invoices import invoice_tools
from mcp_stdio import serve

DISABLED_FLAG = Path(os.environ["DISABLED_FLAG"])

breaker = Breaker(opens_after=5, open_for=float(os.environ.get("OPEN_FOR_S", 2)))


async def send_guarded(request: httpx.Request, timeout: float) -> Reply:
    # Read before each attempt, so that the switch stops retries too.
    if DISABLED_FLAG.exists():
        raise Refused("An operator has switched this tool off.")
    return await breaker.guard(partial(send_once, request, timeout))


if __name__ == "__main__":
    serve(invoice_tools(partial(call_crm, send=send_guarded)))
