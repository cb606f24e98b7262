"""The tests need the package installed, and catcher in CATCHER_BINARY or on the PATH."""

import os
import threading
from http.server import ThreadingHTTPServer

import pytest
from support import handler_class

from catcher_mail import start_catcher

CI_VARIABLES = ["GITHUB_RUN_ID", "CI_JOB_ID", "CIRCLE_BUILD_NUM", "BUILDKITE_JOB_ID"]


@pytest.fixture(scope="session")
def server():
    with start_catcher() as server:
        yield server


@pytest.fixture(autouse=True)
def _environment(server, monkeypatch):
    """Points the plugin's fixtures at `server`, and keeps a CI job's own settings from the tests."""
    for name in [*CI_VARIABLES, "CATCHER_RUN", "PYTEST_XDIST_WORKER"]:
        monkeypatch.delenv(name, raising=False)
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("CATCHER_URL", server.url)


@pytest.fixture
def serve():
    """Serves `handle` (see `handler_class`) until the test ends, and returns the URL."""
    listeners = []

    def start(handle):
        listener = ThreadingHTTPServer(("127.0.0.1", 0), handler_class(handle))
        listeners.append(listener)
        threading.Thread(target=listener.serve_forever, kwargs={"poll_interval": 0.01}).start()
        return f"http://127.0.0.1:{listener.server_port}"

    yield start
    for listener in listeners:
        listener.shutdown()
        listener.server_close()
