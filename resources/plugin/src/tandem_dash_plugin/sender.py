"""Posts an outbox's entries to the proxy, from a thread of its own."""

import json
import logging
import time
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import urlsplit

from .outbox import MOST_PER_BATCH, Batch, Outbox

BUSY_SECONDS = 1.0
IDLE_SECONDS = 10.0
TIMEOUT_SECONDS = 5.0
# A batch that is itself at fault would be refused for ever.
NEVER_ACCEPTED = (400, 413)

log = logging.getLogger(__package__)


class Sender:
    def __init__(self, outbox: Outbox, url: str, token: str) -> None:
        self._outbox = outbox
        self._url = url
        self._token = token
        self._sent_at = -IDLE_SECONDS
        self._trouble: str | None = None

    def run(self) -> None:
        while True:
            if not self.send():
                time.sleep(BUSY_SECONDS)

    def send(self) -> bool:
        """Sends what waits, or a sign of life when one is due. True when more is waiting. Never raises."""
        self._outbox.close_steps()
        entries = self._outbox.unsent()
        if not self._url or (not entries and time.monotonic() - self._sent_at < IDLE_SECONDS):
            return False
        self._sent_at = time.monotonic()
        try:
            status, answer = self._post(self._outbox.batch(entries))
        except Exception as error:
            # Only the kind of error is told, since its text may quote the token.
            self._complain(type(error).__name__)
            return False
        if status == 200 or status in NEVER_ACCEPTED:
            self._outbox.acknowledge(entries)
        self._complain(None if status == 200 else f"{status} {answer}")
        return status == 200 and len(entries) == MOST_PER_BATCH

    def _post(self, batch: Batch) -> tuple[int, str]:
        # Unlike urllib, this follows no redirect and no HTTP_PROXY, so the token goes to the given host alone.
        url = urlsplit(self._url)
        connection = (HTTPSConnection if url.scheme == "https" else HTTPConnection)(url.netloc, timeout=TIMEOUT_SECONDS)
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        try:
            connection.request("POST", url.path, json.dumps(batch, allow_nan=False).encode(), headers)
            response = connection.getresponse()
            return response.status, response.read(300).decode(errors="replace")
        finally:
            connection.close()

    def _complain(self, trouble: str | None) -> None:
        if trouble and trouble != self._trouble:
            log.warning("Tandem Dash at %s takes no reports: %s", self._url, trouble)
        self._trouble = trouble
