"""A consecutive-failure breaker with a single probe, for one event loop."""

import time
from collections.abc import Awaitable, Callable

from call import Refused
from crm import Reply


class Breaker:
    def __init__(self, opens_after: int, open_for: float) -> None:
        self._opens_after = opens_after
        self._open_for = open_for
        self._failures = 0
        self._openings = 0
        self._open_until: float | None = None
        self._probing = False

    async def guard(self, attempt: Callable[[], Awaitable[Reply]]) -> Reply:
        if self._open_until is None:
            return await self._count(attempt)
        if self._probing or time.monotonic() < self._open_until:
            raise Refused("The CRM is unavailable.")
        return await self._probe(attempt)

    async def _count(self, attempt: Callable[[], Awaitable[Reply]]) -> Reply:
        openings = self._openings
        reply = await attempt()
        # An attempt from before an opening says nothing about the backend now.
        if openings == self._openings:
            self._failures = self._failures + 1 if reply.is_transient else 0
            if self._failures >= self._opens_after:
                self._open()
        return reply

    async def _probe(self, attempt: Callable[[], Awaitable[Reply]]) -> Reply:
        self._probing = True
        try:
            reply = await attempt()
        finally:
            self._probing = False
        if reply.is_transient:
            self._open()
        else:
            self._open_until = None
        return reply

    def _open(self) -> None:
        self._failures = 0
        self._openings += 1
        self._open_until = time.monotonic() + self._open_for
