"""Writes the messages of failed claims and expectations, from text that the server has made safe to print."""

import json
from collections.abc import Sequence

from .errors import CatcherError, HandoffError
from .models import Expectation, Receipt

__tracebackhide__ = True

_MAX_LISTED_IDS = 10


def claim_failure(receipt: Receipt, attempts: Sequence[Receipt] = (), note: str | None = None) -> HandoffError:
    safe = receipt.redacted
    if safe is None:
        raise CatcherError("The answer to a claim has no redacted receipt. Check that CATCHER_URL names a catcher.")
    conditions = {name: value for name, value in safe.filter.items() if name not in ("inbox", "run")}
    facts = [
        ("note", note),
        ("inbox", receipt.inbox_id),
        ("filter", _quote(conditions) if conditions else None),
        ("run", safe.run_id),
        ("waited", f"{safe.elapsed_ms} ms, and {safe.in_window} mail(s) came to anyone after the boundary"),
        ("attempts", ", ".join(attempt.verdict for attempt in attempts)),
    ]
    for mail in safe.observed:
        facts.append(("observed", f"{mail.message_id} {_quote(mail.subject)}, {mail.reason}: {mail.detail}"))
    facts.append(("report", safe.run_url))
    return HandoffError(_describe(safe, facts), receipt, attempts)


def count_failure(outcome: Expectation, inbox: str | None, run: str | None, url: str) -> HandoffError:
    is_address = inbox is not None and "@" in inbox
    facts = [
        ("inbox", None if is_address else inbox),
        ("run", run),
        ("observed", ", ".join(outcome.message_ids[:_MAX_LISTED_IDS])),
        ("report", f"{url}/runs/{run}" if run else None),
    ]
    return HandoffError(_describe(outcome, facts), outcome)


def _describe(outcome: Receipt | Expectation, facts: list[tuple[str, str | None]]) -> str:
    lines = [f"{outcome.verdict}: {outcome.explanation}"]
    for name, value in facts:
        if value:
            lines.append(f"  {name + ':':<10}{value}")
    return "\n".join(lines)


def _quote(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
