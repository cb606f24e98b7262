"""The keyword options of each call: the API's fields in snake case. A test compares them with /openapi.json."""

from datetime import datetime
from re import Pattern
from typing import Literal, TypedDict


class Filter(TypedDict, total=False):
    run: str | None
    """Mail that carries this run's marker. On an inbox, it only files the receipt under this run."""
    to: str
    """An envelope recipient equals this address, or is at `*@domain`."""
    from_: str | None
    """The From header or the envelope sender includes this."""
    subject: str | None
    """The subject includes this."""
    subject_regex: str | Pattern[str] | None
    body_includes: str | None
    attachment: str | None
    """An attachment's name includes this."""
    header: str | None
    """`Name` exists, or `Name: value` equals."""
    about: str | None
    """A plain description, such as "password reset email"."""
    q: str | None
    """A search, in the syntax of the inspector's search box."""
    after: str | None
    """Mail that came after this cursor."""
    since: str | datetime | None
    """Mail that came at or after this time, by the server's clock."""


class CodeSpec(TypedDict, total=False):
    length: int
    pattern: str | Pattern[str]
    """Its first group, if it has one, is the code."""


class LinkSpec(TypedDict, total=False):
    text: str
    url_includes: str
    url_regex: str | Pattern[str]
    host: str


class MatchOptions(Filter, total=False):
    """The options of a claim, without the two that a failure budget sets itself."""

    pick: Literal["oldest", "newest"]
    min_count: int
    """Pick only once this many mails match, claimed ones included."""
    code: CodeSpec | None
    """Only mail that holds such a code matches; `{}` is any."""
    link: LinkSpec | None
    """Only mail that holds such a link matches; `{}` is any."""
    test: str
    preview: bool
    """Add a few words of each observed mail to a failure's receipt."""


class ClaimOptions(MatchOptions, total=False):
    wait_ms: float
    """How long to wait: 30,000 by default; 0 looks once."""
    attempt: int


class ExpectOptions(Filter, total=False):
    wait_ms: float
    """How long to wait for the mails: 30,000 by default. A count of 0 must state it."""
    settle_ms: float
    """How long to wait after that for one too many: 2,000 by default."""
    test: str
    attempt: int


class ListOptions(Filter, total=False):
    limit: int
    before: str
    wait_ms: float
    """How long to wait while no mail matches."""


class InboxOptions(TypedDict, total=False):
    run: str | None
    label: str
    """A name for people; a generated address starts with its first words."""
    domain: str
    """The domain of the generated address."""
    address: str
    """Lease this address instead of generating one."""
    wait_ms: float
    """How long to queue while another holds the address."""
    ttl_ms: float
    """How long the lease outlasts a process that has crashed: 15,000 by default."""
    quiet_ms: float
    """How long the address stays closed if the lease ends before its mail has come: 5,000 by default."""


class FaultOptions(TypedDict, total=False):
    reply: int
    """Refuse with this SMTP code, 400 to 599."""
    drop: bool
    """Hang up without a reply."""
    delay_ms: float
    times: int
    """How many deliveries it applies to: all by default."""
    ttl_ms: float
