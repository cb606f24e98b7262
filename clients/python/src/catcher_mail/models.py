"""The API's answers, with its field names in snake case. A test compares them with /openapi.json.

pytest prints the repr of every value in a failed assertion, so no repr holds a code, a link or a mail's text.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any


@dataclass(frozen=True, repr=False)
class Observed:
    """A mail that nearly matched a claim."""

    message_id: str
    subject: str
    received_at: datetime
    reason: str
    detail: str
    codes_found: list[str]
    preview: str | None

    def __repr__(self) -> str:
        return f"<Observed {self.message_id}: {self.reason}>"


@dataclass(frozen=True, repr=False)
class Receipt:
    """The answer to a claim."""

    verdict: str
    retryable: bool
    """Whether waiting longer or sending again can help."""
    explanation: str
    run_id: str | None
    run_url: str | None
    test: str | None
    attempt: int | None
    inbox: str | None
    inbox_id: str | None
    filter: dict[str, Any]
    wait_ms: int
    created_at: datetime
    triggered_at: datetime | None
    queued_at: datetime | None
    """The mail's Date header, by the app's clock."""
    received_at: datetime | None
    observed_at: datetime
    elapsed_ms: int
    released_at: datetime | None
    claim_id: str | None
    message_id: str | None
    subject: str | None
    match_reason: str | None
    also_matched: list[str]
    code: str | None
    verification_url: str | None
    in_window: int
    """How many mails came after the boundary, to anyone."""
    observed: list[Observed]
    redacted: "Receipt | None"
    """A copy that is safe to print."""

    def __repr__(self) -> str:
        return f"<Receipt {self.verdict}, message {self.message_id}>"


@dataclass(frozen=True)
class Expectation:
    """The answer to `expect_count`."""

    verdict: str
    explanation: str
    count: int
    message_ids: list[str]


@dataclass(frozen=True)
class InboxData:
    id: str
    address: str
    run_id: str | None
    label: str | None


@dataclass(frozen=True)
class Cursor:
    cursor: str
    now: datetime
    """The server's clock."""


@dataclass(frozen=True)
class Address:
    name: str
    address: str


@dataclass(frozen=True)
class Envelope:
    from_: str
    to: list[str]


@dataclass(frozen=True, repr=False)
class Header:
    name: str
    value: str

    def __repr__(self) -> str:
        return f"<Header {self.name}>"


@dataclass(frozen=True, repr=False)
class Link:
    url: str
    text: str


@dataclass(frozen=True, repr=False)
class ListedMessage:
    id: str
    cursor: str
    received_at: datetime
    subject: str
    from_: Address | None
    to: list[Address]
    cc: list[Address]
    envelope: Envelope
    run_ids: list[str]
    size: int
    snippet: str
    code: str | None
    link: str | None
    read: bool
    tags: list[str]
    claim_ids: list[str]

    def __repr__(self) -> str:
        return f"<Message {self.id}>"


@dataclass(frozen=True)
class MessageList:
    messages: list[ListedMessage]
    cursor: str
    """Pass it as `after` to get later mail, without gap or repeat."""


@dataclass(frozen=True, repr=False)
class Finding:
    rule: str
    severity: str
    where: str
    detail: str

    def __repr__(self) -> str:
        return f"<Finding {self.severity}: {self.rule}, {self.where}>"


@dataclass(frozen=True, repr=False)
class Checks:
    findings: list[Finding]
    """Worst first."""
    client_support: dict[str, Any]

    def __repr__(self) -> str:
        return f"<Checks {self.findings}>"


@dataclass(frozen=True)
class Provider:
    """A mail provider's API that catcher serves."""

    name: str
    url: str | None
    events_url: str | None
    verification_key: str | None
