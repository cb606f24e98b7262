"""The failure budget. testdata/budget has its rules, which all clients share."""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

from .connection import MAX_WAIT_MS, Call
from .deadline import Deadline
from .encode import encode, encode_ms
from .errors import CatcherError
from .failures import claim_failure
from .handoffs import Handoffs
from .models import Receipt
from .options import ClaimOptions, MatchOptions

__tracebackhide__ = True

_VERDICT_MS = 500  # reserved, so that the last verdict arrives within the budget
_SHORTEST_SHARE_MS = 100
_VERDICTS_THAT_END_AN_ATTEMPT = ("claimed", "no_delivery", "smtp_rejected")


@dataclass(frozen=True)
class Attempt:
    number: int
    """From 1."""
    seconds_left: float
    """Use it as the action's timeout: the client cannot interrupt an action."""


Action = Callable[[], object] | Callable[[Attempt], object]
"""Makes the app send."""


@dataclass(frozen=True, repr=False)
class BudgetReceipt(Receipt):
    attempts: list[Receipt]
    """The receipt of each attempt."""
    may_be_late: bool
    """Fewer mails came than actions ran, so this one may be an earlier attempt's."""
    late_message_ids: list[str]
    """Older mails that came during the last attempt. They are claimed too, so that no later step gets one."""


class LateMailWarning(UserWarning):
    """The mail that a failure budget returned may be an earlier attempt's."""


class Budget:
    def __init__(self, total_ms: float, max_attempts: int, settle_ms: float | None) -> None:
        self.total_ms = encode_ms("total_ms", total_ms)
        self.max_attempts = max_attempts
        self.settle_ms = self.total_ms if settle_ms is None else encode_ms("settle_ms", settle_ms)
        if not 0 < self.total_ms <= MAX_WAIT_MS:
            raise ValueError(f"total_ms is {total_ms}. Give a number from 1 to {MAX_WAIT_MS}.")
        if not isinstance(max_attempts, int) or max_attempts < 1:
            raise ValueError(f"max_attempts is {max_attempts!r}. Give a whole number from 1.")
        if self.settle_ms < 0:
            raise ValueError(f"settle_ms is {settle_ms}. Give 0 or more.")


class BudgetRun:
    def __init__(self, budget: Budget, handoffs: Handoffs, action: Action, options: MatchOptions) -> None:
        _validate(action, options)
        self._budget = budget
        self._handoffs = handoffs
        self._action: Callable[..., object] = action
        self._options = options
        self._budget_end = Deadline(budget.total_ms)
        reserved_ms = min(_VERDICT_MS, budget.total_ms // 4)
        self._waits_end = Deadline(handoffs.limit_wait(budget.total_ms - reserved_ms))
        self._attempt = 0
        self._failed: list[Receipt] = []

    def run(self) -> BudgetReceipt:
        while True:
            self._attempt += 1
            self._trigger()
            self._run_action()
            if self._waits_end.has_passed():
                self._fail_after_slow_action()

            receipt, share_end = self._wait_for_mail()
            if receipt.verdict == "claimed":
                mails = self._collect_late_mail(receipt, share_end)
                return self._result(mails)
            self._failed.append(receipt)
            can_retry = receipt.retryable and self._attempts_left() > 0 and self._has_time()
            if not can_retry:
                raise claim_failure(receipt, self._failed)

    def _trigger(self) -> None:
        path = f"/v1/inboxes/{self._handoffs.inbox}/trigger"
        self._handoffs.connection.call(Call("POST", path, limit_ms=self._budget_end.ms_left()))

    def _run_action(self) -> None:
        """Runs it on the caller's thread, which browser drivers and database transactions need."""
        if _needs_argument(self._action):
            result = self._action(Attempt(self._attempt, self._waits_end.ms_left() / 1000))
        else:
            result = self._action()
        if inspect.iscoroutine(result):
            result.close()
            raise TypeError("The action is async, so it has not run. Give a plain function.")

    def _fail_after_slow_action(self) -> NoReturn:
        note = "the action was still running when the budget ended"
        receipt = self._handoffs.try_claim(self._claim_options(wait_ms=0))
        if receipt.verdict == "claimed":
            raise CatcherError(f"Mail {receipt.message_id} came, but {note}.")
        raise claim_failure(receipt, [*self._failed, receipt], note)

    def _wait_for_mail(self) -> tuple[Receipt, Deadline]:
        """Waits until there is a mail, a reason to act again, a permanent refusal, or no time left."""
        share_end = self._share_end()
        while True:
            receipt = self._claim(self._claim_options(share_end.ms_left()))
            if receipt.verdict in _VERDICTS_THAT_END_AN_ATTEMPT or not self._has_time():
                return receipt, share_end
            # Another mail, such as a welcome, rules out acting again, but the right one may still come.
            share_end = self._share_end() if receipt.retryable else self._waits_end

    def _collect_late_mail(self, first: Receipt, share_end: Deadline) -> list[Receipt]:
        """Any earlier attempt's mail may still come, so this claims up to one mail for each attempt."""
        settle_end = Deadline(min(share_end.ms_left(), self._budget.settle_ms))
        undelivered = [receipt for receipt in self._failed if receipt.verdict == "no_delivery"]
        mails = [first]
        while len(mails) < self._attempt:
            is_on_its_way = len(mails) <= len(undelivered)
            if not is_on_its_way and not mails[-1].also_matched:
                break
            options = self._claim_options(settle_end.ms_left() if is_on_its_way else 0)
            options["min_count"] = (options.get("min_count") or 1) + len(mails)
            receipt = self._claim(options)
            if receipt.verdict != "claimed":
                break
            mails.append(receipt)
        return mails

    def _result(self, mails: list[Receipt]) -> BudgetReceipt:
        newest = mails[0]
        for mail in mails[1:]:
            if not _written_before(mail, newest):
                newest = mail
        may_be_late = len(mails) < self._attempt
        if may_be_late:
            warnings.warn(
                f"The action ran {self._attempt} times and {len(mails)} mail(s) came after the last trigger. "
                f"Mail {newest.message_id} is the newest, but an earlier attempt may have sent it.",
                LateMailWarning,
                stacklevel=4,  # the caller of Inbox.within
            )
        return BudgetReceipt(
            **vars(newest),
            attempts=[*self._failed, newest],
            may_be_late=may_be_late,
            late_message_ids=[str(mail.message_id) for mail in mails if mail is not newest],
        )

    def _claim_options(self, wait_ms: int) -> ClaimOptions:
        return {**self._options, "wait_ms": wait_ms, "attempt": self._attempt}

    def _claim(self, options: ClaimOptions) -> Receipt:
        return self._handoffs.try_claim(options, limit_ms=self._budget_end.ms_left())

    def _attempts_left(self) -> int:
        return self._budget.max_attempts - self._attempt

    def _has_time(self) -> bool:
        return self._waits_end.ms_left() >= _SHORTEST_SHARE_MS

    def _share_end(self) -> Deadline:
        """When a wait that begins now ends: this attempt and those still allowed share the time evenly."""
        left_ms = self._waits_end.ms_left()
        share_ms = max(left_ms / (self._attempts_left() + 1), _SHORTEST_SHARE_MS)
        return Deadline(min(share_ms, left_ms))


def _validate(action: Action, options: MatchOptions) -> None:
    """Refuses mistakes before the action has any effect."""
    if not callable(action):
        raise TypeError("The action must be a function. Write within(lambda: sign_up(), total_ms=20_000).")
    for name in ("wait_ms", "attempt"):
        if name in options:
            raise TypeError(f'A budget sets "{name}" itself. Leave it out.')
    encode(options, MatchOptions)


def _needs_argument(action: Callable[..., Any]) -> bool:
    try:
        inspect.signature(action).bind()
    except TypeError:
        return True
    return False


def _written_before(a: Receipt, b: Receipt) -> bool:
    """Mails can arrive out of order, so the Date header decides. It counts whole seconds, so a tie goes by arrival."""
    if a.queued_at and b.queued_at and a.queued_at != b.queued_at:
        return a.queued_at < b.queued_at
    assert a.received_at is not None
    assert b.received_at is not None
    return a.received_at < b.received_at
