"""The errors that the client raises.

Each passes all of its arguments to the base class, so that a parallel test runner can pickle it.
"""

from collections.abc import Sequence

from .models import Expectation, Receipt


class CatcherError(Exception):
    """The base of this package's errors."""


class HandoffError(CatcherError, AssertionError):
    """catcher answered, and the mail is not as the test wanted it. The message is safe in a CI log."""

    def __init__(self, message: str, receipt: Receipt | Expectation, attempts: Sequence[Receipt] = ()) -> None:
        super().__init__(message, receipt, attempts)
        self.verdict = receipt.verdict
        self.receipt = receipt
        """The whole answer, not redacted: a claim's receipt, or the outcome of `expect_count`."""
        self.attempts = list(attempts)
        """The receipt of each attempt of a failure budget."""

    def __str__(self) -> str:
        return str(self.args[0])


class UnreachableError(CatcherError):
    """No catcher answered, so nothing is known about the mail."""

    def __init__(self, url: str, reason: str) -> None:
        super().__init__(url, reason)
        self.url = url
        self.reason = reason

    def __str__(self) -> str:
        return f"catcher is unreachable at {self.url}: {self.reason}. Check that it runs, and CATCHER_URL."


class RefusalError(CatcherError):
    """catcher refused the request itself: a bad value, a wrong password, an address that is leased."""

    def __init__(self, status: int, error: str, detail: str) -> None:
        super().__init__(status, error, detail)
        self.status = status
        self.error = error
        """The API's stable name for the cause, such as `no_boundary`."""
        self.detail = detail

    def __str__(self) -> str:
        return f"catcher refused the request ({self.status} {self.error}): {self.detail}"


class StartError(CatcherError):
    """A catcher process could not be started."""
