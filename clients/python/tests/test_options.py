import dataclasses
import re
from datetime import datetime, timedelta

import pytest
from support import get_json

from catcher_mail import Attachment, Message, models, options
from catcher_mail.names import api_name


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        ({"timeout": 10}, "wait_ms=10_000, in milliseconds"),
        ({"length": 6}, 'code={"length": 6}'),
        ({"code": 6}, 'code={"length": 6}'),
        ({"link": "example.com"}, 'link={"host": '),
        ({"waitMs": 5}, '"wait_ms"'),
        ({"from": "app"}, '"from_"'),
        ({"subjct": None}, '"subject"'),
        ({"link": {"urlIncludes": "/verify"}}, '"url_includes"'),
        ({"code": {"digits": 6}}, "length, pattern"),
        ({"inbox": "another"}, 'no option "inbox"'),
        ({"wait_ms": "5s"}, "milliseconds"),
        ({"wait_ms": timedelta(seconds=5)}, "milliseconds"),
        ({"wait_ms": float("inf")}, "milliseconds"),
        ({"since": datetime(2027, 1, 1)}, "datetime.now(UTC)"),  # noqa: DTZ001
        ({"subject": re.compile("code")}, "subject_regex"),
        ({"subject_regex": re.compile("a b", re.VERBOSE)}, "VERBOSE"),
        ({"subject": ["a", "b"]}, "list"),
        ({"to": None}, '"to" is None'),
    ],
    ids=str,
)
def test_a_mistaken_option_names_the_right_form(inbox, mistake, advice):
    for call in [inbox.claim, inbox.code, inbox.link, inbox.message]:
        with pytest.raises(TypeError, match=re.escape(advice)):
            call(**mistake)


def test_other_calls_name_the_right_form_too(catcher, inbox):
    with pytest.raises(TypeError, match="wait_ms=10_000"):
        catcher.inbox(address="admin@example.com", timeout=5)
    with pytest.raises(TypeError, match=re.escape("expect_count(0, wait_ms=2000)")):
        inbox.expect_count(0)
    with pytest.raises(TypeError, match='"delay_ms"'):
        inbox.fault(delay=5)
    with pytest.raises(TypeError, match=re.escape("inbox=inbox.id")):
        catcher.claim(inbox=inbox)


@pytest.fixture(scope="module")
def schemas(server):
    return get_json(f"{server.url}/openapi.json")["components"]["schemas"]


@pytest.mark.parametrize(
    ("option_type", "schema", "set_by_client"),
    [
        (options.ClaimOptions, "ClaimRequest", {"inbox", "redacted"}),
        (options.ExpectOptions, "ExpectRequest", {"inbox", "count"}),
        (options.InboxOptions, "InboxRequest", set()),
        (options.FaultOptions, "FaultRequest", {"inbox", "run", "to"}),
        (options.CodeSpec, "CodeSpec", set()),
        (options.LinkSpec, "LinkSpec", set()),
    ],
)
def test_options_are_the_apis_fields(schemas, option_type, schema, set_by_client):
    names = {api_name(name) for name in option_type.__annotations__}
    assert names | set_by_client == set(schemas[schema]["properties"])


@pytest.mark.parametrize(
    "model",
    [
        models.Provider,
        models.Receipt,
        models.Observed,
        models.Expectation,
        models.MessageList,
        models.Checks,
        Message,
        Attachment,
    ],
)
def test_every_field_of_an_answer_is_in_the_api(schemas, model):
    names = {api_name(field.name) for field in dataclasses.fields(model) if not field.name.startswith("_")}
    assert names <= set(schemas[model.__name__]["properties"])
