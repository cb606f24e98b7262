import json
import urllib.request

import pytest

from catcher_mail import Catcher, RefusalError, start_catcher


def send_through_resend(url, to):
    mail = {"from": "app@example.com", "to": [to], "subject": "Sign in", "text": "Your code is 481516."}
    headers = {"Authorization": "Bearer re_test", "Content-Type": "application/json"}
    urllib.request.urlopen(urllib.request.Request(f"{url}/emails", json.dumps(mail).encode(), headers)).close()


def test_a_provider_event_reaches_the_app_once_whatever_it_answers(serve):
    events = []

    def app(request):
        events.append(request.json())
        return 503, b""

    app_url = serve(app) + "/events"
    with start_catcher("--providers=127.0.0.1:0", f"--provider-events=resend={app_url}") as server:
        catcher = Catcher(server.url)
        resend = catcher.providers()["resend"]
        assert resend.events_url == app_url
        assert resend.verification_key.startswith("whsec_")

        inbox = catcher.inbox()
        send_through_resend(resend.url, inbox.address)
        mail = inbox.message()
        assert mail.provider_event("bounced", recipient=inbox.address) == 503
        with pytest.raises(RefusalError, match="bounced"):
            mail.provider_event("bounce")

    assert [(event["type"], event["data"]["to"]) for event in events] == [("email.bounced", [inbox.address])]
