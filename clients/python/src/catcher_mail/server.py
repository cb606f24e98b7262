"""Starts and stops a catcher process."""

import collections
import os
import re
import shutil
import subprocess
import threading
from typing import Self

from .errors import StartError

__tracebackhide__ = True

_START_SECONDS = 30
_STOP_SECONDS = 10
_KEPT_LOG_LINES = 20
_READY_LINE = re.compile(r'msg="catcher is ready" url=(?P<url>\S+)/ .* smtp=\S+:(?P<smtp_port>\d+)')
_DEFAULT_SETTINGS = {"CATCHER_SMTP": "127.0.0.1:0", "CATCHER_HTTP": "127.0.0.1:0", "CATCHER_DB": ":memory:"}


class Server:
    """A running catcher. Get one from `start_catcher`. As a context manager, it stops at the end of the block."""

    def __init__(self, process: "_Process", url: str, smtp_port: int) -> None:
        self._process = process
        self.url = url
        self.smtp_host = "127.0.0.1"
        self.smtp_port = smtp_port

    def stop(self) -> None:
        self._process.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()


def start_catcher(*flags: str) -> Server:
    """Starts the binary in CATCHER_BINARY, else `catcher` on the PATH, and returns once it takes mail.

    It uses free ports and keeps its mail in memory, unless `flags` or catcher's variables say otherwise.
    """
    environment = dict(os.environ)
    for name, default in _DEFAULT_SETTINGS.items():
        environment[name] = environment.get(name) or default
    environment["CATCHER_LOG_LEVEL"] = "info"  # the level of the line that names the ports

    process = _Process([_find_binary(), "serve", *flags], environment)
    try:
        ready = process.wait_until_ready()
    except BaseException:
        process.stop()
        raise
    return Server(process, ready["url"], int(ready["smtp_port"]))


def _find_binary() -> str:
    name = os.environ.get("CATCHER_BINARY") or "catcher"
    path = shutil.which(name)
    if path is None:
        raise StartError(f'There is no program "{name}". Put catcher on the PATH, or its path in CATCHER_BINARY.')
    return path


class _Process:
    """Reads the process's log on a thread, because a full pipe would block it."""

    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        self._popen = subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        self._last_lines: collections.deque[str] = collections.deque(maxlen=_KEPT_LOG_LINES)
        self._ready_line: re.Match[str] | None = None
        self._ready_or_exited = threading.Event()
        self._reader = threading.Thread(target=self._read_log, name="catcher log", daemon=True)
        self._reader.start()

    def wait_until_ready(self) -> re.Match[str]:
        self._ready_or_exited.wait(_START_SECONDS)
        if self._ready_line is None:
            log = "".join(self._last_lines).strip()
            raise StartError(f"catcher did not start: {log or 'it logged nothing'}")
        return self._ready_line

    def stop(self) -> None:
        self._popen.terminate()
        try:
            self._popen.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._popen.kill()
            self._popen.wait()
        self._reader.join(_STOP_SECONDS)

    def _read_log(self) -> None:
        assert self._popen.stderr is not None
        with self._popen.stderr as log:
            for line in log:
                self._last_lines.append(line)
                match = _READY_LINE.search(line)
                if match:
                    self._ready_line = match
                    self._ready_or_exited.set()
        self._ready_or_exited.set()
