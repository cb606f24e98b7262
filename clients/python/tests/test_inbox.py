import json
import pickle
import re
import smtplib
from datetime import UTC, datetime

import pytest
from support import PROJECT_ROOT, compose, deliver, get_json, send

from catcher_mail import Address, Catcher, HandoffError, RefusalError, start_catcher

LINK = "https://app.example.com/verify?token=d41c7e0b9a"
PDF = b"%PDF-1.7\r\n\x00\xff"


def invoice(to):
    mail = compose(to, "Rechnung für März", f"Hi {{{{name}}}}, your code is 481516.\n\nConfirm: {LINK}")
    mail.add_alternative("<p>Your code is <b>481516</b>.</p>", subtype="html")
    mail.add_attachment(PDF, maintype="application", subtype="pdf", filename="März.pdf")
    return mail


def test_message_has_the_whole_mail(server, inbox):
    deliver(server, invoice(inbox.address))
    mail = inbox.message(from_="app@example.com")

    assert mail.subject == "Rechnung für März"
    assert mail.from_ == Address("Acme", "app@example.com")
    assert mail.envelope.to == [inbox.address]
    assert (mail.code, mail.link) == ("481516", LINK)
    assert mail.text.startswith("Hi {{name}}")
    assert "<b>481516</b>" in mail.html
    assert [(file.filename, file.read()) for file in mail.attachments] == [("März.pdf", PDF)]
    assert b"Content-Type: application/pdf" in mail.raw()
    assert "unrendered_template" in [finding.rule for finding in mail.checks().findings]
    assert mail.receipt.message_id == mail.id
    assert mail.received_at.tzinfo == UTC


def test_message_works_behind_a_base_path_and_a_login():
    with start_catcher("--base-path=/mail", "--auth=qa:p/ss@word") as server:
        catcher = Catcher(server.url.replace("://", "://qa:p%2Fss%40word@") + "/")
        inbox = catcher.inbox()
        deliver(server, invoice(inbox.address))
        assert inbox.message().attachments[0].read() == PDF
        assert catcher.url == server.url
        with pytest.raises(RefusalError, match="401"):
            Catcher(server.url).inbox()


def test_message_has_the_code_and_link_that_were_asked_for(server, inbox):
    send(server, inbox.address, text=f"Your code is 481516. Order AB-77.\n\nConfirm: {LINK}\nhttps://example.org/help")
    mail = inbox.message(code={"pattern": re.compile(r"order (\S+\d)", re.IGNORECASE)}, link={"host": "example.org"})
    assert (mail.code, mail.link) == ("AB-77", "https://example.org/help")


def test_code_and_link_skip_mail_that_has_none(server, inbox):
    send(server, inbox.address, subject="Welcome", text="Hello.")
    send(server, inbox.address)
    send(server, inbox.address, subject="Confirm", text=f"Confirm: {LINK}")
    assert inbox.link() == LINK
    assert inbox.code() == "481516"
    assert inbox.claim().subject == "Welcome"


def test_a_date_that_python_cannot_hold_does_not_lose_the_mail(server, inbox):
    with smtplib.SMTP(server.smtp_host, server.smtp_port, local_hostname="app") as smtp:
        smtp.sendmail(
            "app@example.com", inbox.address, "Date: Mon, 1 Jan 0001 00:00:00 +0100\r\n\r\nYour code is 481516."
        )
    receipt = inbox.claim()
    assert (receipt.code, receipt.queued_at) == ("481516", None)


def test_trigger_excludes_earlier_mail(server, inbox):
    send(server, inbox.address, text="Your code is 111213.")
    inbox.trigger()
    send(server, inbox.address)
    assert [mail.code for mail in inbox.list().messages] == ["481516"]
    assert inbox.code() == "481516"


def test_an_inbox_on_a_chosen_domain(server, new_inbox):
    inbox = new_inbox(domain="corp.example")
    assert inbox.address.endswith("@corp.example")
    send(server, inbox.address)
    assert inbox.code() == "481516"


def test_the_run_does_not_narrow_a_filter_without_an_inbox(server):
    catcher = Catcher(run="unrelated")
    cursor = catcher.cursor()
    send(server, "plain@example.com")
    catcher.expect_count(1, to="plain@example.com", since=cursor.now, settle_ms=0)
    [listed] = catcher.list(to="plain@example.com", after=cursor.cursor).messages
    receipt = catcher.claim(to="plain@example.com", after=cursor.cursor)
    assert receipt.message_id == listed.id
    assert catcher.message(listed.id).code == "481516"


def test_find_inbox(server, catcher, inbox):
    send(server, inbox.address)
    found = catcher.find_inbox(inbox.address)
    assert (found.id, found.code()) == (inbox.id, "481516")


def test_a_failed_claim_says_why_and_prints_no_secret(server, inbox):
    send(server, inbox.address, subject="Your invoice 2027-0042", text=f"Your code is 481516.\n\nConfirm: {LINK}")
    with pytest.raises(HandoffError) as failure:
        inbox.claim(subject="invoice 2027-0043", wait_ms=0)

    error = failure.value
    assert error.verdict == "filter_mismatch"
    assert error.receipt.observed[0].codes_found == ["481516"]
    for fact in ["filter_mismatch: ", f"inbox:    {inbox.id}", "invoice 2027-0043", "Your invoice 2027-0042"]:
        assert fact in str(error)
    assert str(pickle.loads(pickle.dumps(error))) == str(error)

    mail = inbox.message()
    printed = str(error) + repr([error, error.receipt.observed, mail, mail.receipt, mail.links, mail.checks()])
    assert "481516" not in printed
    assert "d41c7e0b9a" not in printed


def test_expect_count(server, inbox):
    assert inbox.expect_count(0, wait_ms=1).count == 0
    send(server, inbox.address)
    assert inbox.expect_count(1, settle_ms=0).message_ids == [inbox.claim().message_id]
    with pytest.raises(HandoffError, match=f"(?s)^too_many: .*inbox: +{inbox.id}"):
        inbox.expect_count(0, wait_ms=1)
    with pytest.raises(HandoffError, match=r"^too_few: "):
        inbox.expect_count(2, wait_ms=0)


def test_no_mail_is_no_pass_if_the_app_was_refused(server, inbox):
    inbox.fault(reply=550)
    with pytest.raises(smtplib.SMTPRecipientsRefused):
        send(server, inbox.address)
    with pytest.raises(HandoffError, match=r"^smtp_rejected: .*550"):
        inbox.expect_count(0, wait_ms=1)


def test_a_fault_ends_after_its_times_or_its_block(server, inbox):
    used_up = inbox.fault(reply=451, times=1)
    with pytest.raises(smtplib.SMTPRecipientsRefused, match="451"):
        send(server, inbox.address)
    used_up.remove()
    with inbox.fault(drop=True), pytest.raises(smtplib.SMTPServerDisconnected):
        send(server, inbox.address)
    send(server, inbox.address)
    assert inbox.code() == "481516"


def test_receipts_are_filed_under_the_test(server):
    inbox = Catcher(run="filed", test="signs up", attempt=2).inbox()
    send(server, inbox.address)
    inbox.claim(since=datetime(2020, 1, 1, tzinfo=UTC))
    inbox.expect_count(1, settle_ms=0)
    report = get_json(f"{server.url}/v1/runs/filed")
    for kind in ["receipts", "expectations"]:
        assert [(entry["test"], entry["attempt"]) for entry in report[kind]] == [("signs up", 2)]


@pytest.mark.parametrize(
    "case", json.loads((PROJECT_ROOT / "testdata/run-ids.json").read_bytes()), ids=lambda case: case["name"]
)
def test_the_run_comes_from_the_environment(case, monkeypatch):
    monkeypatch.delenv("GITHUB_RUN_ATTEMPT", raising=False)
    for name, value in case["env"].items():
        monkeypatch.setenv(name, value)
    assert Catcher().run == case["run"]
    assert Catcher(run="").run is None
