"""Prints handoffs a second: get an inbox, send a one-line mail on a new connection, end up holding its code."""

import smtplib
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from catcher_mail import Catcher

http_address, smtp_address, count = sys.argv[1:]
catcher = Catcher(http_address, run="")


def hand_off(code):
    inbox = catcher.inbox()
    mail = f"From: app@example.com\r\nTo: {inbox.address}\r\nSubject: Sign in\r\n\r\nYour code is {code}.\r\n"
    with smtplib.SMTP(smtp_address, local_hostname="bench") as smtp:
        smtp.sendmail("app@example.com", inbox.address, mail)
    return inbox.code()


codes = [str(481_516 + number) for number in range(int(count))]
started = time.perf_counter()
with ThreadPoolExecutor(32) as pool:
    received = list(pool.map(hand_off, codes))
seconds = time.perf_counter() - started

if received != codes:
    sys.exit("a handoff gave a wrong code")
print(len(codes) / seconds)
