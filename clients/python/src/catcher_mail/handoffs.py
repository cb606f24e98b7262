"""Makes claims, expectations and lists on behalf of one test."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .connection import Call, Connection
from .decode import decode
from .encode import encode
from .failures import claim_failure, count_failure
from .models import Expectation, MessageList, Receipt
from .options import ClaimOptions, ExpectOptions, ListOptions

__tracebackhide__ = True

_DEFAULT_WAIT_MS = 30_000
_DEFAULT_SETTLE_MS = 2000
_OPEN_DELIVERY_MS = 1000  # how much longer an expectation waits for a delivery that is in progress


@dataclass(frozen=True)
class Handoffs:
    connection: Connection
    inbox: str | None
    run: str | None
    test: str | None
    attempt: int | None
    time_left_ms: Callable[[], int | None] | None

    def limit_wait(self, wait_ms: int, spare_ms: int = 0) -> int:
        """Shortens a wait to the time that the test has left, less `spare_ms`."""
        left_ms = self.time_left_ms() if self.time_left_ms else None
        if left_ms is None:
            return wait_ms
        return min(wait_ms, max(0, left_ms - spare_ms))

    def try_claim(self, options: ClaimOptions, limit_ms: int | None = None) -> Receipt:
        """Returns the receipt, whatever its verdict."""
        fields = self._default_fields() | encode(options, ClaimOptions)
        fields["waitMs"] = self.limit_wait(fields.get("waitMs", _DEFAULT_WAIT_MS))
        fields["redacted"] = True
        answer = self.connection.call(Call("POST", "/v1/claims", fields, limit_ms=limit_ms))
        return decode(Receipt, answer)

    def claim(self, options: ClaimOptions) -> Receipt:
        receipt = self.try_claim(options)
        if receipt.verdict != "claimed":
            raise claim_failure(receipt)
        return receipt

    def expect_count(self, count: int, options: ExpectOptions) -> Expectation:
        fields = self._default_fields() | encode(options, ExpectOptions)
        fields["count"] = count
        settle_ms = 0
        # The watch for no mail is never shortened: it would prove less than the test asked, and still pass.
        if count != 0:
            settle_ms = fields.get("settleMs", _DEFAULT_SETTLE_MS)
            fields["waitMs"] = self.limit_wait(fields.get("waitMs", _DEFAULT_WAIT_MS), spare_ms=settle_ms)
        elif "waitMs" not in fields:
            raise TypeError("A count of 0 needs to know how long to watch. Write expect_count(0, wait_ms=2000).")

        call = Call("POST", "/v1/expectations", fields, extra_ms=settle_ms + _OPEN_DELIVERY_MS)
        outcome = decode(Expectation, self.connection.call(call))
        if outcome.verdict != "met":
            raise count_failure(outcome, self.inbox, fields.get("run"), self.connection.url)
        return outcome

    def list_messages(self, options: ListOptions) -> MessageList:
        fields = encode(options, ListOptions)
        if self.inbox is not None:
            fields["inbox"] = self.inbox
        return decode(MessageList, self.connection.call(Call("GET", "/v1/messages", fields)))

    def _default_fields(self) -> dict[str, Any]:
        fields = {"inbox": self.inbox, "test": self.test, "attempt": self.attempt}
        # Without an inbox, the run would narrow the filter.
        if self.inbox is not None:
            fields["run"] = self.run
        return {name: value for name, value in fields.items() if value is not None}
