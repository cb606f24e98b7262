"""Points in time on the monotonic clock."""

import time


class Deadline:
    # A class attribute, because freezegun replaces the clocks that it finds in modules.
    _now = staticmethod(time.monotonic)

    def __init__(self, ms_from_now: float) -> None:
        self._at = self._now() + ms_from_now / 1000

    def ms_left(self) -> int:
        return max(0, round((self._at - self._now()) * 1000))

    def has_passed(self) -> bool:
        return self.ms_left() == 0
