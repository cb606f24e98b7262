"""Runs pytest on small suites, in processes of their own."""

import re
from pathlib import Path

import pytest
from support import get_json

from catcher_mail import Catcher, UnreachableError

APP = """
import os
import smtplib

# Read on import, as an app's settings are.
SMTP_ADDRESS = os.environ["CATCHER_SMTP_HOST"], int(os.environ["CATCHER_SMTP_PORT"])

def send_code(to, code):
    with smtplib.SMTP(*SMTP_ADDRESS, local_hostname="app") as smtp:
        smtp.sendmail("app@example.com", to, f"Subject: Sign in\\r\\n\\r\\nYour code is {code}.")
"""


@pytest.fixture(autouse=True)
def _app(pytester, server, monkeypatch):
    pytester.makepyfile(app=APP, conftest="import app")
    monkeypatch.setenv("CATCHER_SMTP_HOST", server.smtp_host)
    monkeypatch.setenv("CATCHER_SMTP_PORT", str(server.smtp_port))


def test_workers_share_a_run_and_take_turns_on_an_address(pytester, server):
    pytester.makepyfile(
        test_admin="""
        import pytest
        from app import send_code

        @pytest.mark.parametrize("code", range(481510, 481516))
        def test_sign_in(new_inbox, code):
            admin = new_inbox(address="shared-admin@example.com")
            send_code(admin.address, code)
            assert admin.code() == str(code)
        """
    )
    result = pytester.runpytest_subprocess("-n", "2")
    result.assert_outcomes(passed=6)

    run = re.search(r"catcher: run (pytest-\w+)", result.stdout.str())[1]
    receipts = get_json(f"{server.url}/v1/runs/{run}")["receipts"]
    assert len(receipts) == 6
    assert all(receipt["test"].startswith("test_admin.py::test_sign_in[") for receipt in receipts)


def test_a_failure_points_at_the_tests_line_and_releases_its_lease(pytester, catcher, monkeypatch):
    monkeypatch.setenv("CI_JOB_ID", "77")
    pytester.makepyfile(
        test_failing="""
        def test_no_mail(new_inbox):
            new_inbox(address="failing-admin@example.com", ttl_ms=600_000, quiet_ms=0).code(wait_ms=0)

        def test_mistake(inbox):
            inbox.code(timeout=5)

        def test_budget(inbox):
            inbox.within(lambda: None, total_ms=2000)

        def test_refused(inbox):
            inbox.fault(reply=200)

        def test_lease_is_free(catcher):
            catcher.inbox(address="failing-admin@example.com", quiet_ms=0)
        """
    )
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(failed=4, passed=1)
    places = re.findall(r"^(\S+\.py:\d+): ?(.*)$", result.stdout.str(), re.MULTILINE)
    assert places == [
        ("test_failing.py:2", "HandoffError"),
        ("test_failing.py:5", "TypeError"),
        ("test_failing.py:8", "HandoffError"),
        ("test_failing.py:11", "RefusalError"),
    ]
    result.stdout.fnmatch_lines(["E *HandoffError: no_delivery: *", "E *run: *gitlab-77"])


def test_the_option_starts_one_catcher_for_all_workers_and_stops_it(pytester, server):
    pytester.makepyfile(
        test_own="""
        from pathlib import Path
        from app import send_code

        def test_code(catcher, inbox, worker_id):
            send_code(inbox.address, 481516)
            assert inbox.code() == "481516"
            Path(f"{worker_id}.url").write_text(catcher.url)
        """
    )
    result = pytester.runpytest_subprocess("--catcher-start", "-n", "2", "--dist", "each")
    result.assert_outcomes(passed=2)

    first, second = (path.read_text() for path in Path().glob("*.url"))
    assert first == second != server.url
    with pytest.raises(UnreachableError, match="refused"):
        Catcher(first).cursor()


def test_the_verdict_comes_before_the_tests_timeout(pytester):
    pytester.makepyfile("def test_no_mail(inbox): inbox.code()")
    result = pytester.runpytest_subprocess("--timeout=6")
    result.stdout.fnmatch_lines(["E *HandoffError: no_delivery: *"])


def test_a_missing_binary_is_a_usage_error(pytester, monkeypatch):
    monkeypatch.setenv("CATCHER_BINARY", str(pytester.path / "missing"))
    result = pytester.runpytest_subprocess("--catcher-start")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*--catcher-start: There is no program *missing*CATCHER_BINARY*"])


def test_a_test_without_the_fixtures_needs_no_catcher(pytester, monkeypatch):
    monkeypatch.setenv("CATCHER_URL", "ftp://nothing")
    pytester.makepyfile("def test_plain(): pass")
    pytester.runpytest_subprocess().assert_outcomes(passed=1)
