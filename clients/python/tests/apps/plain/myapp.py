"""The app that the manual's snippets drive."""

import os
import secrets
import smtplib
from email.message import EmailMessage

_codes = {}


def sign_up(address):
    mail = _code_mail(address, "Confirm your account")
    mail.add_attachment(b"%PDF-1.7\n", maintype="application", subtype="pdf", filename="terms.pdf")
    _send(mail)


def request_code(address):
    mail = _code_mail(address, "Your sign-in code")
    try:
        _send(mail)
    except smtplib.SMTPRecipientsRefused:
        _send(mail)


def accepts_code(address, code):
    return _codes[address] == code


def _code_mail(address, subject):
    _codes[address] = str(100_000 + secrets.randbelow(900_000))
    mail = EmailMessage()
    mail["From"] = "app@example.com"
    mail["To"] = address
    mail["Subject"] = subject
    mail.set_content(f"Your code is {_codes[address]}.")
    return mail


def _send(mail):
    with smtplib.SMTP(os.environ["CATCHER_SMTP_HOST"], int(os.environ["CATCHER_SMTP_PORT"]), "app") as smtp:
        smtp.send_message(mail)
