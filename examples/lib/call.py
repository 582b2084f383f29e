"""One tool call: retries by tenacity, inside a deadline and under one idempotency key."""

import random
import time
import uuid
from collections.abc import Awaitable, Callable

import httpx
from tenacity import AsyncRetrying, RetryCallState, retry_if_result

from crm import NO_ANSWER, Reply, send_once
from mcp_stdio import Json, failure, success

MAX_ATTEMPTS = 3
ATTEMPT_TIMEOUT = 0.7
TOTAL_TIMEOUT = 2.5
FIRST_BACKOFF = 0.1
SHORTEST_USEFUL_ATTEMPT = 0.2

Sender = Callable[[httpx.Request, float], Awaitable[Reply]]


class Refused(Exception):
    """Raised by a Sender that will not make the attempt. It ends the call."""


async def call_crm(request: httpx.Request, send: Sender = send_once) -> Json:
    return await _Call(request, send).run()


class _Call:
    def __init__(self, request: httpx.Request, send: Sender) -> None:
        self._request = request
        self._send = send
        self._deadline = time.monotonic() + TOTAL_TIMEOUT
        self._is_write = request.method == "POST"
        self._may_have_applied = False
        self._reply = Reply(NO_ANSWER)
        if self._is_write:
            request.headers["Idempotency-Key"] = str(uuid.uuid4())

    async def run(self) -> Json:
        retrying = AsyncRetrying(
            retry=retry_if_result(lambda reply: reply.is_transient or self._is_unsettled(reply)),
            wait=self._pause,
            stop=self._should_stop,
            retry_error_callback=lambda _: self._reply,
        )
        try:
            reply: Reply = await retrying(self._attempt)
        except Refused as refusal:
            return self._failure(str(refusal))
        if reply.is_success:
            return success(reply.body)
        if reply.status == NO_ANSWER:
            return self._failure("The CRM did not answer.")
        return self._failure(f"The CRM answered {reply.status}.")

    async def _attempt(self) -> Reply:
        self._reply = await self._send(self._request, min(ATTEMPT_TIMEOUT, self._remaining()))
        self._may_have_applied |= self._is_unsettled(self._reply)
        return self._reply

    def _is_unsettled(self, reply: Reply) -> bool:
        # A 409 says that an earlier attempt with this key is still being applied.
        return self._is_write and (reply.is_outage or reply.status == 409)

    def _pause(self, state: RetryCallState, jitter: Callable[[], float] = random.random) -> float:
        backoff = FIRST_BACKOFF * 2.0 ** (state.attempt_number - 1)
        return max(backoff, self._reply.retry_after) + backoff * jitter()

    def _should_stop(self, state: RetryCallState) -> bool:
        # tenacity's stop_after_delay ignores the coming pause, and so overruns a deadline.
        longest_pause = self._pause(state, jitter=lambda: 1)
        out_of_time = longest_pause + SHORTEST_USEFUL_ATTEMPT > self._remaining()
        return out_of_time or state.attempt_number >= MAX_ATTEMPTS

    def _remaining(self) -> float:
        return self._deadline - time.monotonic()

    def _failure(self, reason: str) -> Json:
        if self._may_have_applied:
            reason += " Outcome unknown: the write may have been applied."
        return failure(reason)
