"""A wrapper that looks careful, with a timeout, a breaker and a degraded message.

Each of its six faults is marked.
"""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from invoices import invoice_tools
from mcp_stdio import Json, failure, serve, success

OPENS_AFTER = 5
OPEN_FOR = 2.0


class NaiveBreaker:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._failures = 0
        self._open_until = 0.0

    def admits(self) -> bool:
        # Fault: once the time is up, every caller is a probe.
        with self._lock:
            return time.monotonic() >= self._open_until

    def succeeded(self) -> None:
        # Fault: a slow call from before the opening closes it too.
        with self._lock:
            self._failures = 0
            self._open_until = 0.0

    def failed(self) -> None:
        with self._lock:
            self._failures += 1
            if self._failures >= OPENS_AFTER:
                self._open_until = time.monotonic() + OPEN_FOR


breaker = NaiveBreaker()
client = httpx.Client()
threads = ThreadPoolExecutor(max_workers=64)


def call_crm(request: httpx.Request) -> Json:
    if not breaker.admits():
        return failure("The CRM is unavailable.")
    # Fault: this limits each read, so a dripped answer never trips it.
    request.extensions = {"timeout": httpx.Timeout(1.0).as_dict()}
    try:
        response = client.send(request)
        response.raise_for_status()  # Fault: a caller's own 404 counts as an outage.
    except (httpx.TimeoutException, httpx.HTTPStatusError):  # Fault: a reset is neither.
        breaker.failed()
        return failure("The CRM request failed.")  # Fault: a write may have gone through.
    breaker.succeeded()
    return success(response.text)


async def call_on_thread(request: httpx.Request) -> Json:
    return await asyncio.wrap_future(threads.submit(call_crm, request))


if __name__ == "__main__":
    serve(invoice_tools(call_on_thread))
