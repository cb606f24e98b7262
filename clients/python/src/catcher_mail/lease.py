"""Keeps a lease on a fixed address for as long as this process wants it."""

import atexit
import contextlib
import threading

from .connection import Call, Connection
from .errors import RefusalError, UnreachableError

__tracebackhide__ = True

DEFAULT_TTL_MS = 15_000  # how long a process that has crashed keeps others from an address
MAX_QUIET_MS = 60_000  # how long the previous holder can keep an address closed
_RENEWALS_PER_TTL = 3
_ENDED_ERRORS = ("lease_ended", "unknown_inbox")


class Lease:
    """Renews itself on a thread until it is released. It is released at the latest when the process exits."""

    def __init__(self, connection: Connection, inbox_id: str, ttl_ms: int) -> None:
        self._connection = connection
        self._inbox_id = inbox_id
        self._interval_seconds = min(ttl_ms, DEFAULT_TTL_MS) / _RENEWALS_PER_TTL / 1000
        self._released = threading.Event()
        # A daemon, because Python waits for other threads before it runs the exit handlers.
        self._thread = threading.Thread(target=self._renew_until_released, name=f"lease {inbox_id}", daemon=True)
        self._thread.start()
        atexit.register(self._release_at_exit)

    def is_released(self) -> bool:
        return self._released.is_set()

    def release(self) -> None:
        if self.is_released():
            return
        self._released.set()
        atexit.unregister(self._release_at_exit)
        self._thread.join()
        end_inbox(self._connection, self._inbox_id)

    def _release_at_exit(self) -> None:
        with contextlib.suppress(UnreachableError):  # the lease will expire
            self.release()

    def _renew_until_released(self) -> None:
        while not self._released.wait(self._interval_seconds):
            try:
                self._connection.call(Call("POST", f"/v1/inboxes/{self._inbox_id}/renew"))
            except UnreachableError:
                continue  # catcher may be restarting
            except RefusalError as refusal:
                if refusal.error in _ENDED_ERRORS:
                    return  # the test gets the same error at its next use of the inbox


def end_inbox(connection: Connection, inbox_id: str) -> None:
    """Ends an inbox, unless it has ended already."""
    try:
        connection.call(Call("DELETE", f"/v1/inboxes/{inbox_id}"))
    except RefusalError as refusal:
        if refusal.error not in _ENDED_ERRORS:
            raise


def normalize_address(address: str) -> str:
    return address.strip().lower()
