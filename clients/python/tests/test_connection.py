import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from urllib.parse import urlsplit

import pytest
from support import get_json, send

from catcher_mail import Catcher, CatcherError, StartError, UnreachableError, start_catcher


@pytest.mark.parametrize("lost_answer", [None, (502, b"Bad Gateway")])
def test_a_lost_answer_claims_no_second_mail(server, serve, lost_answer):
    claims = []

    def handle(request):
        answer = request.forward(server)
        if request.path != "/v1/claims":
            return answer
        claims.append(request)
        return lost_answer if len(claims) == 1 else answer

    inbox = Catcher(serve(handle)).inbox()
    send(server, inbox.address, text="Your code is 111213.")
    send(server, inbox.address)
    assert [inbox.code(), inbox.code()] == ["111213", "481516"]
    assert claims[0].key == claims[1].key != claims[2].key
    assert claims[1].json()["waitMs"] < claims[0].json()["waitMs"]


def test_a_lease_whose_answer_is_lost_does_not_queue_behind_itself(server, serve):
    answers = []

    def handle(request):
        answers.append(request.forward(server))
        return None if len(answers) == 1 else answers[-1]

    with Catcher(serve(handle)).inbox(address="lost-answer@example.com", wait_ms=10_000) as lease:
        assert lease.id == json.loads(answers[0][1])["id"]


def test_a_fault_is_not_set_twice(server, serve):
    def handle(request):
        answer = request.forward(server)
        return None if request.path == "/v1/faults" else answer

    inbox = Catcher(serve(handle)).inbox()
    with pytest.raises(UnreachableError):
        inbox.fault(reply=451, times=1)
    faults = get_json(f"{server.url}/v1/faults")["faults"]
    assert [fault.get("inbox") for fault in faults].count(inbox.id) == 1


def test_a_wait_and_its_lease_outlast_a_restart(tmp_path):
    database = f"--db={tmp_path / 'mail.db'}"
    with ThreadPoolExecutor() as pool:
        with start_catcher(database) as first:
            lease = Catcher(first.url).inbox(address="admin@example.com", ttl_ms=60_000)
            lease_url = f"{first.url}/v1/inboxes/{lease.id}"
            code = pool.submit(lease.code, wait_ms=120_000)
            wait_for_claim(lease_url)
        with start_catcher(database, f"--http={urlsplit(first.url).netloc}") as second, lease:
            send(second, lease.address)
            assert code.result() == "481516"


def wait_for_claim(lease_url):
    """The server shows that a claim waits on a lease by extending it."""
    while True:
        lease = get_json(lease_url)
        lasts = datetime.fromisoformat(lease["expiresAt"]) - datetime.fromisoformat(lease["createdAt"])
        if lasts.total_seconds() > 60:
            return


def test_a_closed_port_is_unreachable_and_the_password_is_not_printed():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(UnreachableError, match=f"unreachable at {url}: .*refused"):
            Catcher(url.replace("://", "://qa:secret@")).inbox()


def test_the_smtp_port_is_named_as_a_cause(server):
    with pytest.raises(UnreachableError, match="like an SMTP port"):
        Catcher(f"127.0.0.1:{server.smtp_port}").inbox()


@pytest.mark.parametrize("answer", [(200, b"<html>"), (404, b"{}"), (302, b""), (200, b'{"ok": true}')], ids=str)
def test_another_server_is_named_as_a_cause(serve, answer):
    with pytest.raises(CatcherError, match=r"something else answered|names a catcher"):
        Catcher(serve(lambda request: answer)).inbox()


def test_a_silent_server_is_given_up_on(server, serve):
    test_ended = threading.Event()

    def handle(request):
        if request.path != "/v1/claims":
            return request.forward(server)
        test_ended.wait()
        return None

    inbox = Catcher(serve(handle)).inbox()
    try:
        with pytest.raises(UnreachableError, match="no answer came within 2001 ms"):
            inbox.code(wait_ms=1)
    finally:
        test_ended.set()


@pytest.mark.parametrize("url", ["ftp://127.0.0.1", "http://", "http://127.0.0.1:port", "qa:se/cret@127.0.0.1"])
def test_a_bad_url_is_refused_without_quoting_it(url):
    with pytest.raises(ValueError, match=r"^url or CATCHER_URL is not a URL like"):
        Catcher(url)


def test_only_a_remote_catcher_is_reached_through_the_proxy(server, serve, monkeypatch):
    proxied = []

    def handle(request):
        proxied.append(request.path)
        return 200, json.dumps({"cursor": "a_1", "now": "2027-01-01T00:00:00.000Z"}).encode()

    monkeypatch.setenv("http_proxy", serve(handle))
    Catcher(server.url).cursor()
    Catcher(server.url.replace("127.0.0.1", "localhost")).cursor()
    Catcher("http://catcher.invalid").cursor()
    assert proxied == ["http://catcher.invalid/v1/cursor"]


def test_a_catcher_that_cannot_start_says_why(server):
    with pytest.raises(StartError, match="in use"):
        start_catcher(f"--smtp=127.0.0.1:{server.smtp_port}")
