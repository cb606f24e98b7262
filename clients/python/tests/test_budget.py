import contextlib
import json
import smtplib
import threading
import warnings

import pytest
from support import PROJECT_ROOT, send

from catcher_mail import Catcher, CatcherError, HandoffError, LateMailWarning

CASES = json.loads((PROJECT_ROOT / "testdata/budget/cases.json").read_bytes())
PYTHON_NAMES = {
    "totalMs": "total_ms",
    "maxAttempts": "max_attempts",
    "settleMs": "settle_ms",
    "minCount": "min_count",
}
WAIT_TOLERANCE_MS = 30_000


class StandIn:
    """Answers a case's claims in order, and records every step."""

    def __init__(self, case):
        self.answers = [step["answer"] for step in case["steps"] if step["call"] == "claim"]
        self.steps = []

    def action(self):
        self.steps.append({"call": "action"})

    def handle(self, request):
        if request.path == "/v1/claims":
            self.steps.append({"call": "claim", **request.json()})
            receipt = complete_receipt(self.answers.pop(0))
            status = 201 if receipt["verdict"] == "claimed" else 424
            return status, json.dumps({**receipt, "redacted": receipt}).encode()
        if request.path.endswith("/trigger"):
            self.steps.append({"call": "trigger"})
        return 200, b'{"id": "inbox", "address": "a@example.com"}'


def complete_receipt(answer):
    return {
        "explanation": "",
        "filter": {},
        "waitMs": 0,
        "createdAt": "2027-01-01T10:00:00.000Z",
        "observedAt": "2027-01-01T10:00:00.000Z",
        "elapsedMs": 0,
        "alsoMatched": [],
        "inWindow": 0,
        "observed": [],
        **answer,
    }


def run_budget(inbox, action, arguments):
    """Returns the outcome in the form of a case's `result`."""
    try:
        receipt = inbox.within(action, **arguments)
    except HandoffError as error:
        assert error.verdict == error.attempts[-1].verdict  # noqa: PT017
        return {"verdicts": verdicts(error), "messageId": None, "lateMessageIds": [], "mayBeLate": False}
    return {
        "verdicts": verdicts(receipt),
        "messageId": receipt.message_id,
        "lateMessageIds": receipt.late_message_ids,
        "mayBeLate": receipt.may_be_late,
    }


def verdicts(outcome):
    return [receipt.verdict for receipt in outcome.attempts]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_shared_cases(serve, case):
    stand_in = StandIn(case)
    inbox = Catcher(serve(stand_in.handle)).inbox()
    arguments = {PYTHON_NAMES[name]: value for name, value in (case["budget"] | case["options"]).items()}
    with warnings.catch_warnings(record=True, action="always", category=LateMailWarning) as warned:
        result = run_budget(inbox, stand_in.action, arguments)

    assert result == case["result"]
    late_warnings = [warning.filename for warning in warned if warning.category is LateMailWarning]
    assert late_warnings == ([__file__] if result["mayBeLate"] else [])
    assert [step["call"] for step in stand_in.steps] == [step["call"] for step in case["steps"]]
    for made, wanted in zip(stand_in.steps, case["steps"], strict=True):
        if wanted["call"] == "claim":
            assert (made["attempt"], made.get("minCount")) == (wanted["attempt"], wanted.get("minCount"))
            assert wanted["waitMs"] - WAIT_TOLERANCE_MS <= made["waitMs"] <= wanted["waitMs"]


def test_it_acts_again_after_a_temporary_refusal(server, inbox):
    send(server, inbox.address, text="Your code is 111213.")
    inbox.fault(reply=451, times=1)
    numbers = []

    def action(attempt):
        numbers.append(attempt.number)
        assert 0 < attempt.seconds_left < 20
        with contextlib.suppress(smtplib.SMTPRecipientsRefused):
            send(server, inbox.address)

    with pytest.warns(LateMailWarning):
        receipt = inbox.within(action, total_ms=20_000, max_attempts=10, code={"length": 6})
    assert (receipt.code, verdicts(receipt), numbers) == ("481516", ["smtp_rejected", "claimed"], [1, 2])


def test_an_action_that_uses_up_the_budget_fails_even_if_its_mail_came(server, inbox):
    def hang(attempt):
        threading.Event().wait(attempt.seconds_left + 0.01)

    def send_and_hang(attempt):
        send(server, inbox.address)
        hang(attempt)

    with pytest.raises(HandoffError, match=r"(?s)^no_delivery.*the action was still running"):
        inbox.within(hang, total_ms=1500, max_attempts=3)
    with pytest.raises(CatcherError, match="came, but the action was still running"):
        inbox.within(send_and_hang, total_ms=1500)


def test_an_error_from_the_action_ends_it(inbox):
    with pytest.raises(ZeroDivisionError):
        inbox.within(lambda: 1 / 0, total_ms=30_000, max_attempts=2)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"total_ms": 0}, "total_ms is 0"),
        ({"total_ms": "5000"}, "milliseconds"),
        ({"max_attempts": 0}, "max_attempts is 0"),
        ({"settle_ms": -1}, "settle_ms is -1"),
        ({"wait_ms": 5}, '"wait_ms" itself'),
        ({"length": 6}, "code="),
    ],
    ids=str,
)
def test_a_mistake_is_refused_before_the_action_runs(inbox, mistake, message):
    with pytest.raises((TypeError, ValueError), match=message):
        inbox.within(lambda: pytest.fail("it acted"), **{"total_ms": 1000, **mistake})


def test_an_action_that_would_not_run_is_refused(inbox):
    async def action():
        pass

    with pytest.raises(TypeError, match="async"):
        inbox.within(action, total_ms=30_000)
    with pytest.raises(TypeError, match="lambda"):
        inbox.within(None, total_ms=30_000)
