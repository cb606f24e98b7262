"""Converts keyword options to the API's JSON, and refuses a mistaken one with a message that names the right form."""

import difflib
import math
import re
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any

from .names import api_name
from .options import CodeSpec, LinkSpec

__tracebackhide__ = True

# A name that people try: the option that they mean, and how to write it.
_RIGHT_FORMS = {
    "timeout": ("wait_ms", "wait_ms=10_000, in milliseconds"),
    "timeout_ms": ("wait_ms", "wait_ms=10_000"),
    "wait": ("wait_ms", "wait_ms=10_000, in milliseconds"),
    "length": ("code", 'code={"length": 6}'),
    "pattern": ("code", r'code={"pattern": r"\d{6}"}'),
    "host": ("link", 'link={"host": "app.example.com"}'),
    "url_includes": ("link", 'link={"url_includes": "/verify"}'),
    "url_regex": ("link", 'link={"url_regex": "/verify"}'),
    "text": ("link", 'link={"text": "Confirm"} for a link, or body_includes="Confirm" for the mail'),
    "body": ("body_includes", 'body_includes="Confirm"'),
    "sender": ("from_", 'from_="app@example.com"'),
    "email": ("address", 'address="admin@example.com"'),
}
_SPECS: dict[str, tuple[type, str]] = {
    "code": (CodeSpec, '{"length": 6}'),
    "link": (LinkSpec, '{"host": "app.example.com"}'),
}
# Ignoring one of these, as from a variable that is not set, would reach other mail than was meant.
_NEVER_NONE = ("to", "address")
_PATTERN_OPTIONS = ("subject_regex", "pattern", "url_regex")
_RE2_FLAGS = {re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s"}


def encode(options: Mapping[str, object], allowed: type) -> dict[str, Any]:
    """Returns the JSON fields for `options`, whose names must be in the TypedDict `allowed`. None means not set."""
    known = allowed.__annotations__.keys()
    fields = {}
    for name, value in options.items():
        if name not in known:
            raise TypeError(f'There is no option "{name}" here. {_advice(name, known)}')
        if value is None and name in _NEVER_NONE:
            raise TypeError(f'The option "{name}" is None. Give it a value, or leave it out.')
        if value is not None:
            fields[api_name(name)] = _encode_value(name, value)
    return fields


def encode_ms(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise TypeError(f"{name} is {value!r}. Give a number of milliseconds, such as {name}=10_000.")
    return math.ceil(value)


def _advice(name: str, known: Collection[str]) -> str:
    meant, right_form = _RIGHT_FORMS.get(name, ("", ""))
    if meant in known:
        return f"Write {right_form}."
    similar = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.75)
    if similar:
        return f'Did you mean "{similar[0]}"?'
    return f"The options are {', '.join(known)}."


def _encode_value(name: str, value: object) -> object:
    if name in _SPECS:
        return _encode_spec(name, value)
    if name.endswith("_ms"):
        return encode_ms(name, value)
    if name == "since":
        return _encode_since(value)
    if isinstance(value, re.Pattern):
        return _encode_pattern(name, value)
    if isinstance(value, str | int):
        return value
    raise TypeError(f'The option "{name}" cannot be of type {type(value).__name__}.')


def _encode_spec(name: str, value: object) -> dict[str, Any]:
    allowed, example = _SPECS[name]
    if not isinstance(value, Mapping):
        raise TypeError(f'The option "{name}" takes a dict. Write {name}={example}, or {name}={{}} for any {name}.')
    return encode(value, allowed)


def _encode_since(value: object) -> str:
    if isinstance(value, str):
        return value
    # A naive datetime may be local time or UTC, and a wrong guess would let old mail match.
    if isinstance(value, datetime) and value.tzinfo is not None:
        return value.isoformat()
    raise TypeError('The option "since" takes a time with a zone. Write since=datetime.now(UTC).')


def _encode_pattern(name: str, pattern: re.Pattern[str]) -> str:
    if name not in _PATTERN_OPTIONS:
        raise TypeError(f'The option "{name}" takes no pattern. These do: {", ".join(_PATTERN_OPTIONS)}.')
    if pattern.flags & re.VERBOSE:
        raise TypeError(f'The option "{name}" takes RE2 syntax, which has no re.VERBOSE.')
    flags = "".join(letter for flag, letter in _RE2_FLAGS.items() if pattern.flags & flag)
    if flags:
        return f"(?{flags}){pattern.pattern}"
    return pattern.pattern
