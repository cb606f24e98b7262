"""The pytest plugin: the fixtures `inbox`, `new_inbox` and `catcher`, and the option `--catcher-start`.

The main process puts the run ID and the address of its catcher in the environment. xdist's workers inherit them, and
so does an app that the tests start.
"""

import functools
import os
import secrets
from collections.abc import Iterator
from typing import Protocol, Unpack

import pytest

from . import pytest_timeouts
from .client import Catcher
from .connection import MAX_WAIT_MS
from .errors import StartError
from .inbox import Inbox
from .lease import normalize_address
from .options import InboxOptions
from .run_id import run_from_environment
from .server import start_catcher

__tracebackhide__ = True

_MAX_NAME_LENGTH = 500  # of an inbox's label


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("catcher").addoption(
        "--catcher-start",
        action="store_true",
        help="start a catcher for this run, from CATCHER_BINARY or else the PATH, "
        "and set CATCHER_URL, CATCHER_SMTP_HOST and CATCHER_SMTP_PORT",
    )


# First, because conftest.py and pytest-django import the app's settings in this hook.
@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    options = early_config.known_args_namespace
    is_xdist_worker = "PYTEST_XDIST_WORKER" in os.environ
    if not options.catcher_start or is_xdist_worker or options.help or options.version:
        return
    try:
        server = start_catcher()
    except StartError as error:
        raise pytest.UsageError(f"--catcher-start: {error}") from None
    early_config.add_cleanup(server.stop)
    _set_variable(early_config, "CATCHER_URL", server.url)
    _set_variable(early_config, "CATCHER_SMTP_HOST", server.smtp_host)
    _set_variable(early_config, "CATCHER_SMTP_PORT", str(server.smtp_port))


def pytest_configure(config: pytest.Config) -> None:
    run = run_from_environment(os.environ) or f"pytest-{secrets.token_hex(6)}"
    _set_variable(config, "CATCHER_RUN", run)
    config.pluginmanager.register(pytest_timeouts)


def pytest_report_header(config: pytest.Config) -> str:
    header = f"catcher: run {os.environ['CATCHER_RUN']}"
    if config.getoption("catcher_start"):
        header += f", started at {os.environ.get('CATCHER_URL')}"
    return header


def _set_variable(config: pytest.Config, name: str, value: str) -> None:
    patch = pytest.MonkeyPatch()
    patch.setenv(name, value)
    config.add_cleanup(patch.undo)


class NewInbox(Protocol):
    """The type of the `new_inbox` fixture."""

    def __call__(self, **options: Unpack[InboxOptions]) -> Inbox: ...


@pytest.fixture
def catcher(request: pytest.FixtureRequest) -> Iterator[Catcher]:
    """A client that files receipts under the test's name, and releases its leases when the test ends."""
    attempt = getattr(request.node, "execution_count", 1)  # set by pytest-rerunfailures
    time_left_ms = functools.partial(pytest_timeouts.time_left_ms, request.node)
    with Catcher(test=_test_name(request), attempt=attempt, time_left_ms=time_left_ms) as client:
        yield client


@pytest.fixture
def inbox(catcher: Catcher) -> Inbox:
    """An inbox with a new address, for this test alone."""
    return catcher.inbox()


@pytest.fixture
def new_inbox(catcher: Catcher, request: pytest.FixtureRequest) -> NewInbox:
    """Makes one more inbox. With `address`, it queues for that address and holds it until the test ends."""

    leases: dict[str, Inbox] = {}

    def make_inbox(**options: Unpack[InboxOptions]) -> Inbox:
        address = options.get("address")
        if not address:
            return catcher.inbox(**options)
        key = normalize_address(str(address))
        if key in leases and leases[key].holds_lease():
            raise ValueError("This test already holds that address, so it would queue behind itself. Use that inbox.")
        options.setdefault("wait_ms", MAX_WAIT_MS)
        options.setdefault("label", _test_name(request))
        leases[key] = catcher.inbox(**options)
        return leases[key]

    return make_inbox


def _test_name(request: pytest.FixtureRequest) -> str:
    node_id: str = request.node.nodeid
    return node_id[:_MAX_NAME_LENGTH]
