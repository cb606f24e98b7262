"""One test's use of an address."""

import dataclasses
from typing import Self, Unpack

from .budget import Action, Budget, BudgetReceipt, BudgetRun
from .connection import Call
from .encode import encode
from .fault import Fault
from .handoffs import Handoffs
from .lease import Lease, end_inbox
from .message import ClaimedMessage, get_claimed_message
from .models import Expectation, InboxData, MessageList, Receipt
from .options import ClaimOptions, ExpectOptions, FaultOptions, ListOptions, MatchOptions

__tracebackhide__ = True


class Inbox:
    """Get one from `Catcher.inbox`. As a context manager, it is released at the end of the block.

    Every call names the inbox by its ID, because its address may pass to the next holder of a lease.
    """

    def __init__(self, data: InboxData, handoffs: Handoffs, lease: Lease | None = None) -> None:
        self.id = data.id
        self.address = data.address
        self.run_id = data.run_id
        self.label = data.label
        self._handoffs = dataclasses.replace(handoffs, inbox=data.id, run=data.run_id or handoffs.run)
        self._connection = handoffs.connection
        self._lease = lease

    def trigger(self) -> None:
        """Call it just before the action that sends: earlier mail no longer counts."""
        self._connection.call(Call("POST", f"/v1/inboxes/{self.id}/trigger"))

    def claim(self, **options: Unpack[ClaimOptions]) -> Receipt:
        """Waits for a mail and claims it, so that no other claim gets it."""
        return self._handoffs.claim(options)

    def message(self, **options: Unpack[ClaimOptions]) -> ClaimedMessage:
        """Claims a mail and returns all of it."""
        receipt = self._handoffs.claim(options)
        return get_claimed_message(self._connection, receipt)

    def code(self, **options: Unpack[ClaimOptions]) -> str:
        """Claims a mail that holds a code, and returns the code."""
        if options.get("code") is None:
            options["code"] = {}
        receipt = self._handoffs.claim(options)
        assert receipt.code is not None
        return receipt.code

    def link(self, **options: Unpack[ClaimOptions]) -> str:
        """Claims a mail that holds a link, and returns its URL."""
        if options.get("link") is None:
            options["link"] = {}
        receipt = self._handoffs.claim(options)
        assert receipt.verification_url is not None
        return receipt.verification_url

    def list(self, **options: Unpack[ListOptions]) -> MessageList:
        """Lists the mail since the last trigger, without claiming it."""
        return self._handoffs.list_messages(options)

    def expect_count(self, count: int, **options: Unpack[ExpectOptions]) -> Expectation:
        """Checks that exactly `count` mails come since the last trigger, claimed ones included."""
        return self._handoffs.expect_count(count, options)

    def within(
        self,
        action: Action,
        *,
        total_ms: float,
        max_attempts: int = 1,
        settle_ms: float | None = None,
        **options: Unpack[MatchOptions],
    ) -> BudgetReceipt:
        """Triggers, runs `action` and claims its mail, all within `total_ms`. Retries where that can help."""
        budget = Budget(total_ms, max_attempts, settle_ms)
        return BudgetRun(budget, self._handoffs, action, options).run()

    def fault(self, **options: Unpack[FaultOptions]) -> Fault:
        """Makes sending to this inbox fail or stall. Other tests' mail is untouched."""
        fields = encode(options, FaultOptions)
        fields["inbox"] = self.id
        answer = self._connection.call(Call("POST", "/v1/faults", fields, idempotent=False))
        return Fault(answer["id"], self._connection)

    def holds_lease(self) -> bool:
        """Whether this object took a lease, and has not released it."""
        return self._lease is not None and not self._lease.is_released()

    def release(self) -> None:
        """Ends the inbox and frees its address, unless that has happened already. Its mail stays."""
        if self._lease is None:
            end_inbox(self._connection, self.id)
        else:
            self._lease.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.release()

    def __repr__(self) -> str:
        return f"<Inbox {self.id}>"
