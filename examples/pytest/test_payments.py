"""Run with `python3 -m pytest examples/pytest`. FAULTDRILL is the program, if it is not on PATH."""

import pytest

from drill import Drill
from payments import OutcomeUnknown, pay


def test_a_lost_response_does_not_pay_twice(drill: Drill) -> None:
    drill.inject("pay", {"drop": "reset", "commit": True})
    with drill.call("pay", OutcomeUnknown) as token:
        pay(drill.backend, reference=token, amount=120)
    drill.require_pass()


def test_the_caller_learns_when_the_outcome_is_unknown(drill: Drill) -> None:
    drill.inject("pay", {"drop": "reset", "commit": True}, {"status": 503, "times": "forever"})
    with pytest.raises(OutcomeUnknown), drill.call("pay", OutcomeUnknown) as token:
        pay(drill.backend, reference=token, amount=120)
    drill.require_pass()
