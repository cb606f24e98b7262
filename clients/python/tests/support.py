"""What the tests share besides fixtures."""

import json
import smtplib
import urllib.request
from dataclasses import dataclass
from email.message import EmailMessage
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import urlsplit

PROJECT_ROOT = Path(__file__).parents[3]


def compose(to, subject="Your sign-in code", text="Your code is 481516."):
    mail = EmailMessage()
    mail["From"] = "Acme <app@example.com>"
    mail["To"] = to
    mail["Subject"] = subject
    mail.set_content(text)
    return mail


def deliver(server, mail):
    with smtplib.SMTP(server.smtp_host, server.smtp_port, local_hostname="app") as smtp:
        smtp.send_message(mail)


def send(server, to, **parts):
    deliver(server, compose(to, **parts))


def get_json(url):
    with urllib.request.urlopen(url) as response:
        return json.load(response)


@dataclass
class Request:
    method: str
    path: str
    key: str
    body: bytes

    def json(self):
        return json.loads(self.body)

    def forward(self, server):
        """Returns the status and body of `server`'s answer to this request."""
        connection = HTTPConnection(urlsplit(server.url).netloc)
        try:
            connection.request(self.method, self.path, self.body or None, {"Idempotency-Key": self.key})
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()


def handler_class(handle):
    """`handle(request)` returns a status and a body, or None to hang up without an answer."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer = handle(Request(self.command, self.path, self.headers.get("Idempotency-Key", ""), body))
            if answer is None:
                return
            status, body = answer
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = do_DELETE = answer  # noqa: N815

        def log_message(self, *arguments):
            pass

    return Handler
