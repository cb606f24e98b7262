"""A whole mail, and the calls that are about one mail."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar
from urllib.parse import quote

from .connection import Call, Connection
from .decode import decode
from .models import Checks, Header, Link, ListedMessage, Receipt

__tracebackhide__ = True

_SLOW_CALL_MS = 60_000  # for a large mail, or an app that is slow to take an event


@dataclass(frozen=True)
class Attachment:
    filename: str
    content_type: str
    content_id: str
    size: int
    inline: bool
    _path: str = field(repr=False)
    _connection: Connection = field(repr=False, compare=False)

    def read(self) -> bytes:
        """Downloads the decoded content."""
        return self._connection.download(Call("GET", self._path, extra_ms=_SLOW_CALL_MS))


@dataclass(frozen=True, repr=False)
class Message(ListedMessage):
    headers: list[Header]
    text: str
    """Converted from the HTML if the mail has no text body."""
    html: str
    attachments: list[Attachment]
    codes: list[str]
    links: list[Link]
    warnings: list[str]
    session: dict[str, Any]
    """How the mail was sent."""
    _connection: Connection = field(compare=False)

    def raw(self) -> bytes:
        """Downloads the source, as it was received."""
        return self._connection.download(Call("GET", f"/v1/messages/{self.id}/raw", extra_ms=_SLOW_CALL_MS))

    def checks(self) -> Checks:
        """Finds what is wrong with the mail, such as a template that was not rendered."""
        answer = self._connection.call(Call("GET", f"/v1/messages/{self.id}/checks", extra_ms=_SLOW_CALL_MS))
        return decode(Checks, answer)

    def provider_event(
        self, type: Literal["delivered", "bounced", "complained"], *, recipient: str | None = None
    ) -> int:
        """Sends the app a webhook from the provider that the mail came through. Returns the app's HTTP status."""
        fields: dict[str, str] = {"type": type}
        if recipient is not None:
            fields["recipient"] = recipient
        call = Call("POST", f"/v1/messages/{self.id}/events", fields, extra_ms=_SLOW_CALL_MS, idempotent=False)
        return int(self._connection.call(call)["status"])


@dataclass(frozen=True, repr=False)
class ClaimedMessage(Message):
    """Its `code` and `link` are those that the claim asked for."""

    receipt: Receipt


def get_message(connection: Connection, message_id: str) -> Message:
    return _get(Message, connection, message_id)


def get_claimed_message(connection: Connection, receipt: Receipt) -> ClaimedMessage:
    assert receipt.message_id is not None
    return _get(
        ClaimedMessage,
        connection,
        receipt.message_id,
        receipt=receipt,
        code=receipt.code,
        link=receipt.verification_url,
    )


_AnyMessage = TypeVar("_AnyMessage", bound=Message)


def _get(model: type[_AnyMessage], connection: Connection, message_id: str, **given: object) -> _AnyMessage:
    path = f"/v1/messages/{quote(message_id, safe='')}"
    data = connection.call(Call("GET", path, extra_ms=_SLOW_CALL_MS))
    attachments = []
    for attachment in data["attachments"]:
        # The URL starts with the server's base path, which the connection adds itself.
        _, _, part = attachment["url"].rpartition("/parts/")
        attachments.append(decode(Attachment, attachment, _path=f"{path}/parts/{part}", _connection=connection))
    return decode(model, data, attachments=attachments, _connection=connection, **given)
