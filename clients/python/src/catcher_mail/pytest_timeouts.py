"""Ends waits before pytest-timeout ends the test, so that the failure has a verdict."""

from typing import Any

import pytest

from .deadline import Deadline

_VERDICT_MS = 2000  # a wait ends this long before the test would
_TIMEOUT = pytest.StashKey[tuple[Deadline, int]]()


@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_timeout_set_timer(item: pytest.Item, settings: Any) -> None:
    timeout_ms = round(settings.timeout * 1000)
    item.stash[_TIMEOUT] = (Deadline(timeout_ms), timeout_ms)


def time_left_ms(item: pytest.Item) -> int | None:
    """Returns the longest that a wait may now last, or None if the test has no timeout."""
    if _TIMEOUT not in item.stash:
        return None
    test_end, timeout_ms = item.stash[_TIMEOUT]
    if test_end.has_passed():
        return None  # the timer did not end the test, as in a debugger
    return test_end.ms_left() - min(_VERDICT_MS, timeout_ms // 4)
