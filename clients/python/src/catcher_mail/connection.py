"""Makes calls to one catcher, and retries those whose connection breaks."""

import time
import uuid
from dataclasses import dataclass, field
from typing import Any

from .deadline import Deadline
from .errors import RefusalError, UnreachableError
from .transport import Answer, ConnectionLostError, NotConnectedError, NotHTTPError, Transport

__tracebackhide__ = True

MAX_WAIT_MS = 600_000
_ANSWER_MS = 5000  # for a call that does not wait
_GRACE_MS = 2000  # for the answer, once a wait has ended
_RESTART_MS = 2000  # for a server that answered before, and now refuses a call's first connection
_FIRST_PAUSE_MS = 25
_MAX_PAUSE_MS = 250
_UNAVAILABLE_STATUSES = (502, 503, 504)
_STATUS_NO_CONTENT = 204
_STATUS_FAILED_VERDICT = 424


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    fields: dict[str, Any] = field(default_factory=dict)
    """The body of a POST, or else the query. Their `waitMs` is how long the server may wait."""
    extra_ms: int = 0
    """How much longer than `waitMs` the server may delay its answer."""
    limit_ms: int | None = None
    """When to give up on an answer, if sooner than usual."""
    idempotent: bool = True
    """Whether it is safe to send again after the server may have got it."""

    def timeout_ms(self) -> int:
        server_ms = _valid_wait(self.fields.get("waitMs", 0)) + max(0, self.extra_ms)
        timeout_ms = server_ms + _GRACE_MS if server_ms > 0 else _ANSWER_MS
        if self.limit_ms is None:
            return timeout_ms
        return min(timeout_ms, self.limit_ms)


class Connection:
    def __init__(self, address: str) -> None:
        self._transport = Transport(address)
        self._has_answered = False
        self.url = self._transport.url

    def call(self, call: Call) -> dict[str, Any]:
        """Returns the JSON answer, which may be a failed verdict."""
        answer = self._send_with_retries(call)
        self._check_status(answer)
        if answer.status == _STATUS_NO_CONTENT:
            return {}
        value = answer.json()
        if value is None:
            raise self._not_catcher(answer)
        return value

    def download(self, call: Call) -> bytes:
        answer = self._send_with_retries(call)
        self._check_status(answer)
        return answer.body

    def _send_with_retries(self, call: Call) -> Answer:
        """Every try has the same idempotency key, and what is left of `waitMs`."""
        key = str(uuid.uuid4())
        fields = call.fields
        wait_end = Deadline(_valid_wait(fields.get("waitMs", 0)))
        call_end = Deadline(call.timeout_ms())
        connect_end = Deadline(_RESTART_MS if self._has_answered else 0)
        pause_ms = _FIRST_PAUSE_MS
        failure = "no time was left for the call"

        while not call_end.has_passed():
            try:
                answer = self._transport.send(call.method, call.path, fields, key, max(1, call_end.ms_left()))
                if answer.status not in _UNAVAILABLE_STATUSES or not call.idempotent:
                    return answer
                failure = _describe_unavailable(answer)
                can_retry = True
                connect_end = call_end
            except NotConnectedError as error:
                failure = str(error)
                can_retry = not connect_end.has_passed()
            except ConnectionLostError as error:
                failure = f"no answer came within {call.timeout_ms()} ms" if call_end.has_passed() else str(error)
                can_retry = call.idempotent
                connect_end = call_end  # a server was there, so it may be restarting
            except NotHTTPError as error:
                failure = str(error)
                can_retry = False
            if not can_retry:
                break

            time.sleep(min(pause_ms, call_end.ms_left()) / 1000)
            pause_ms = min(pause_ms * 2, _MAX_PAUSE_MS)
            if "waitMs" in fields:
                fields = {**fields, "waitMs": wait_end.ms_left()}
        raise UnreachableError(self.url, failure.rstrip("."))

    def _check_status(self, answer: Answer) -> None:
        if answer.status < 300 or answer.status == _STATUS_FAILED_VERDICT:
            self._has_answered = True
            return
        refusal = _parse_refusal(answer)
        if refusal is None:
            raise self._not_catcher(answer)
        self._has_answered = True
        raise refusal

    def _not_catcher(self, answer: Answer) -> UnreachableError:
        return UnreachableError(self.url, f"something else answered, with status {answer.status}")


def _valid_wait(ms: int) -> int:
    """The server refuses a wait that is out of range at once, so such a value needs no time."""
    return ms if 0 <= ms <= MAX_WAIT_MS else 0


def _parse_refusal(answer: Answer) -> RefusalError | None:
    problem = answer.json() or {}
    if "error" not in problem or "detail" not in problem:
        return None
    return RefusalError(answer.status, problem["error"], problem["detail"])


def _describe_unavailable(answer: Answer) -> str:
    refusal = _parse_refusal(answer)
    if refusal is None:
        return f"the answer was {answer.status} from a proxy"
    return f"the answer was {answer.status} {refusal.detail}"
