"""The client under test. CARELESS=1 makes it retry without an idempotency key."""

import os
import time
import uuid

import httpx

ATTEMPTS = 3


class OutcomeUnknown(Exception):
    """The payment may or may not have been made."""


def pay(url: str, reference: str, amount: int) -> None:
    headers = {} if os.environ.get("CARELESS") else {"Idempotency-Key": str(uuid.uuid4())}
    payment = {"reference": reference, "amount": amount}
    for attempt in range(ATTEMPTS):
        if attempt > 0:
            time.sleep(0.05 * 2**attempt)
        try:
            response = httpx.post(f"{url}/payments", json=payment, headers=headers, timeout=1)
        except httpx.TransportError:
            continue
        if not response.is_server_error:
            response.raise_for_status()
            return
    raise OutcomeUnknown(reference)
