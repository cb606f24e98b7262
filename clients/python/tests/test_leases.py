import queue
import subprocess
import sys

import pytest
from support import send

from catcher_mail import Catcher, RefusalError


@pytest.fixture
def address(inbox):
    """A fixed address that no other test uses."""
    return f"admin-{inbox.id}@example.com"


def test_a_lease_renews_itself_and_survives_a_failed_renewal(server, serve, address):
    renewals = queue.Queue()
    failures = [(500, b"")]

    def handle(request):
        if not request.path.endswith("/renew"):
            return request.forward(server)
        answer = failures.pop() if failures else request.forward(server)
        renewals.put(answer[0])
        return answer

    with Catcher(serve(handle)).inbox(address=address, ttl_ms=6000) as lease:
        # The fourth renewal comes after the first ttl_ms has passed.
        assert [renewals.get(timeout=30) for _ in range(4)] == [500, 200, 200, 200]
        send(server, address)
        assert lease.code() == "481516"


def test_a_lease_is_released_by_its_block_and_by_its_client(catcher, address):
    with catcher.inbox(address=address, quiet_ms=0), pytest.raises(RefusalError, match="inbox_leased"):
        catcher.inbox(address=address)
    with Catcher() as other:
        other.inbox(address=address, quiet_ms=0)
    assert catcher.inbox(address=address).address == address


def test_a_lease_is_released_when_its_process_exits(catcher, address):
    script = f"import catcher_mail; catcher_mail.Catcher().inbox(address='{address}', ttl_ms=600_000, quiet_ms=0)"
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)
    assert catcher.inbox(address=address).address == address


def test_a_test_does_not_queue_behind_itself(new_inbox, address):
    with new_inbox(address=address, quiet_ms=0), pytest.raises(ValueError, match="already holds"):
        new_inbox(address=address.upper())
    assert new_inbox(address=address).address == address


def test_an_ended_lease_cannot_touch_the_next_one(server, catcher, address):
    ended = catcher.inbox(address=address, quiet_ms=0)
    catcher.find_inbox(ended.id).release()
    with Catcher().inbox(address=address) as holder:
        send(server, address)
        by_address = [lambda: catcher.claim(inbox=address.upper()), lambda: catcher.find_inbox(address)]
        for call in [ended.code, ended.trigger, ended.list, *by_address]:
            with pytest.raises(RefusalError, match="lease_ended"):
                call()
        ended.release()
        assert holder.code(wait_ms=0) == "481516"


def test_the_next_holder_waits_out_a_quiet_time_that_is_longer_than_a_plain_call(server, catcher, address):
    catcher.inbox(address=address, quiet_ms=5500).release()
    holder = catcher.inbox(address=address)
    send(server, address)
    assert holder.code() == "481516"
