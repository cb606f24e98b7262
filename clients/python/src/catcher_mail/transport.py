"""Makes single HTTP requests to one catcher."""

import base64
import http.client
import ipaddress
import json
import urllib.error
import urllib.request
from dataclasses import dataclass
from typing import Any
from urllib.parse import SplitResult, unquote, urlencode, urlsplit

__tracebackhide__ = True


@dataclass(frozen=True, repr=False)
class Answer:
    status: int
    body: bytes

    def json(self) -> dict[str, Any] | None:
        """Returns the body, if it is a JSON object."""
        try:
            value = json.loads(self.body)
        except ValueError:
            return None
        return value if isinstance(value, dict) else None


class NotConnectedError(Exception):
    """No connection was made, so the server did not get the request."""


class ConnectionLostError(Exception):
    """The server may have got the request, but its answer did not arrive."""


class NotHTTPError(Exception):
    """The server speaks another protocol."""


class Transport:
    def __init__(self, address: str) -> None:
        url = _parse_url(address)
        credentials, _, host = url.netloc.rpartition("@")
        self.url = f"{url.scheme}://{host}{url.path.rstrip('/')}"
        """Without credentials or a trailing slash."""
        self._opener = _build_opener(url)
        self._headers = {"Content-Type": "application/json"}
        if credentials:
            token = base64.b64encode(unquote(credentials).encode()).decode()
            self._headers["Authorization"] = f"Basic {token}"

    def send(self, method: str, path: str, fields: dict[str, Any], idempotency_key: str, timeout_ms: int) -> Answer:
        """Sends `fields` as the body of a POST, or else as the query."""
        url = self.url + path
        body = None
        if method == "POST":
            body = json.dumps(fields).encode()
        elif fields:
            url += "?" + urlencode(fields)
        headers = {**self._headers, "Idempotency-Key": idempotency_key}
        request = urllib.request.Request(url, body, headers, method=method)

        try:
            with self._opener.open(request, timeout=timeout_ms / 1000) as response:
                return Answer(response.status, response.read())
        except urllib.error.URLError as error:  # urllib wraps only the errors of connecting and sending
            if isinstance(error.reason, ConnectionResetError | BrokenPipeError):
                raise ConnectionLostError(error.reason) from error
            raise NotConnectedError(error.reason) from error
        except (OSError, http.client.IncompleteRead) as error:
            raise ConnectionLostError(error) from error
        except http.client.HTTPException as error:
            raise NotHTTPError("what answered does not speak HTTP, like an SMTP port") from error


def _parse_url(address: str) -> SplitResult:
    address = address.strip()
    if "://" not in address:
        address = "http://" + address
    try:
        url = urlsplit(address)
        has_server = bool(url.hostname) and url.port != 0
        # An @ after the host is the end of a password with an unescaped / ? or #.
        has_cut_password = "@" in url.path + url.query + url.fragment
        if url.scheme in ("http", "https") and has_server and not has_cut_password:
            return url
    except ValueError:
        pass  # its message may quote a password
    raise ValueError(
        "url or CATCHER_URL is not a URL like http://127.0.0.1:8025. Percent-encode any / ? or # in a password."
    )


def _build_opener(url: SplitResult) -> urllib.request.OpenerDirector:
    """Unlike urllib's default opener, this one follows no redirect and returns answers of every status."""
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.UnknownHandler())
    opener.add_handler(urllib.request.HTTPHandler())
    if url.scheme == "https":
        opener.add_handler(urllib.request.HTTPSHandler())
    if not _is_loopback(url.hostname or ""):
        opener.add_handler(urllib.request.ProxyHandler())
    return opener


def _is_loopback(host: str) -> bool:
    if host == "localhost" or host.endswith(".localhost"):
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    return address.is_loopback or address.is_unspecified
