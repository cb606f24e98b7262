"""The client of one catcher."""

import contextlib
import dataclasses
import os
from collections.abc import Callable
from typing import Any, Self, Unpack
from urllib.parse import quote

from .connection import Call, Connection
from .decode import decode
from .encode import encode
from .handoffs import Handoffs
from .inbox import Inbox
from .lease import DEFAULT_TTL_MS, MAX_QUIET_MS, Lease, normalize_address
from .message import Message, get_message
from .models import Cursor, Expectation, InboxData, MessageList, Provider, Receipt
from .options import ClaimOptions, ExpectOptions, InboxOptions, ListOptions
from .run_id import run_from_environment

__tracebackhide__ = True

_DEFAULT_URL = "http://127.0.0.1:8025"


class Catcher:
    """Threads may share it. As a context manager, it releases its leases at the end of the block."""

    def __init__(
        self,
        url: str | None = None,
        *,
        run: str | None = None,
        test: str | None = None,
        attempt: int | None = None,
        time_left_ms: Callable[[], int | None] | None = None,
    ) -> None:
        """`url` and `run` default to the environment's; `run=""` means no run. Receipts get `test` and `attempt`.

        `time_left_ms` is for a test runner with a timeout. It returns the longest that a wait may now last, or None.
        """
        if run is None:
            run = run_from_environment(os.environ)
        self._connection = Connection(url or os.environ.get("CATCHER_URL") or _DEFAULT_URL)
        self.url = self._connection.url
        """Where catcher is, without credentials."""
        self.run = (run or "").strip() or None
        self._handoffs = Handoffs(
            self._connection, inbox=None, run=self.run, test=test, attempt=attempt, time_left_ms=time_left_ms
        )
        self._releases = contextlib.ExitStack()
        self._lease_id_by_address: dict[str, str] = {}

    def inbox(self, **options: Unpack[InboxOptions]) -> Inbox:
        """Makes an inbox with a new address or, given `address`, leases that one."""
        fields = encode(options, InboxOptions)
        if self.run is not None:
            fields.setdefault("run", self.run)
        if fields.get("address"):
            return self._lease(fields)
        answer = self._connection.call(Call("POST", "/v1/inboxes", fields))
        return Inbox(decode(InboxData, answer), self._handoffs)

    def _lease(self, fields: dict[str, Any]) -> Inbox:
        fields.setdefault("ttlMs", DEFAULT_TTL_MS)
        fields["waitMs"] = self._handoffs.limit_wait(fields.get("waitMs", 0))
        answer = self._connection.call(Call("POST", "/v1/inboxes", fields, extra_ms=MAX_QUIET_MS))
        data = decode(InboxData, answer)
        lease = Lease(self._connection, data.id, fields["ttlMs"])
        self._releases.callback(lease.release)
        self._lease_id_by_address[normalize_address(data.address)] = data.id
        return Inbox(data, self._handoffs, lease)

    def find_inbox(self, id_or_address: str) -> Inbox:
        """Finds an inbox that was made elsewhere. If it is a lease, its maker renews and releases it."""
        name = self._inbox_name(id_or_address)
        answer = self._connection.call(Call("GET", f"/v1/inboxes/{quote(name, safe='')}"))
        return Inbox(decode(InboxData, answer), self._handoffs)

    def claim(self, *, inbox: str | None = None, **options: Unpack[ClaimOptions]) -> Receipt:
        """Waits for a mail and claims it. The filter needs a boundary: `inbox`, `run`, `after` or `since`."""
        return self._handoffs_for(inbox).claim(options)

    def expect_count(self, count: int, *, inbox: str | None = None, **options: Unpack[ExpectOptions]) -> Expectation:
        """Checks that exactly `count` mails come. The filter needs a boundary."""
        return self._handoffs_for(inbox).expect_count(count, options)

    def message(self, message_id: str) -> Message:
        """Gets a whole mail, without claiming it."""
        return get_message(self._connection, message_id)

    def cursor(self) -> Cursor:
        """Gets the current cursor, for `after`, and the server's clock."""
        return decode(Cursor, self._connection.call(Call("GET", "/v1/cursor")))

    def providers(self) -> dict[str, Provider]:
        """Gets the provider APIs by name, with the keys that verify their events."""
        answer = self._connection.call(Call("GET", "/v1/providers"))
        return {provider["name"]: decode(Provider, provider) for provider in answer["providers"]}

    def list(self, *, inbox: str | None = None, **options: Unpack[ListOptions]) -> MessageList:
        """Lists mail without claiming it: newest first or, with `after`, oldest first."""
        return self._handoffs_for(inbox).list_messages(options)

    def close(self) -> None:
        """Releases the leases that this client still holds."""
        self._releases.close()

    def _handoffs_for(self, inbox: str | None) -> Handoffs:
        if inbox is None:
            return self._handoffs
        return dataclasses.replace(self._handoffs, inbox=self._inbox_name(inbox))

    def _inbox_name(self, id_or_address: str) -> str:
        """Replaces an address that this client leased with the lease's ID, as the address may have a new holder."""
        if not isinstance(id_or_address, str):
            raise TypeError("An inbox is named by its ID. Write inbox=inbox.id, or call the inbox's own method.")
        return self._lease_id_by_address.get(normalize_address(id_or_address), id_or_address)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Catcher {self.url}>"
