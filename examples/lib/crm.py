"""One request to the CRM, with no retries."""

import asyncio
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

import httpx

NO_ANSWER = 0  # The status of a reply that was refused, reset, cut short or too slow.

_client = httpx.AsyncClient(timeout=None, limits=httpx.Limits(max_connections=None))


@dataclass(frozen=True)
class Reply:
    status: int
    body: str = ""
    retry_after: float = 0

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_outage(self) -> bool:
        return self.status == NO_ANSWER or self.status >= 500

    @property
    def is_transient(self) -> bool:
        return self.is_outage or self.status in (408, 429)


async def send_once(request: httpx.Request, timeout: float) -> Reply:
    try:
        # httpx's own timeouts are per read, so a slow drip would outlast them. asyncio.timeout()
        # will not do: anyio 3 leaves the task marked as cancelled, and CancelledError escapes.
        response = await asyncio.wait_for(_client.send(request), timeout)
        if response.is_success and response.status_code != 204:
            response.json()  # Without a Content-Length, only parsing shows that a body was cut.
    except (httpx.RequestError, OSError, ValueError):
        return Reply(NO_ANSWER)
    retry_after = _parse_retry_after(response.headers.get("retry-after", ""))
    return Reply(response.status_code, response.text, retry_after)


def _parse_retry_after(header: str) -> float:
    if header.isdecimal():
        return float(header)
    try:
        return max(0, parsedate_to_datetime(header).timestamp() - time.time())
    except ValueError:
        return 0
