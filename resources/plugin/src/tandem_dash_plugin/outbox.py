"""Holds figures between the engine's hooks and the thread that sends them."""

import os
import threading
import time
import uuid
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import NamedTuple

from . import __version__
from .figures import FinishedRequest, Step

MOST_KEPT = 10_000
MOST_PER_BATCH = 1000

Batch = dict[str, object]


class Entry(NamedTuple):
    seq: int
    at: float
    item: FinishedRequest | Step


class Outbox:
    """The latest entries, numbered. Its lock is never held across I/O, so a hook never waits for the network."""

    def __init__(self, engine: str, engine_version: str | None) -> None:
        self._identity = {
            "plugin": "tandem-dash-plugin",
            "plugin_version": __version__,
            "engine": engine,
            "engine_version": engine_version,
            "instance": uuid.uuid4().hex,
            "pid": os.getpid(),
        }
        self._lock = threading.Lock()
        self._entries: deque[Entry] = deque(maxlen=MOST_KEPT)
        self._open_steps: dict[int, Step] = {}
        self._seq = 0
        self._acknowledged = 0
        self._dropped = 0

    def add(self, request: FinishedRequest) -> None:
        with self._lock:
            self._append(request)

    @contextmanager
    def step(self, rank: int) -> Iterator[Step]:
        """An engine takes hundreds of steps a second, which are folded into one until `close_steps`."""
        with self._lock:
            if rank not in self._open_steps:
                self._open_steps[rank] = Step(rank)
            yield self._open_steps[rank]

    def close_steps(self) -> None:
        with self._lock:
            for step in self._open_steps.values():
                self._append(step)
            self._open_steps.clear()

    def unsent(self) -> list[Entry]:
        return [entry for entry in self._copy() if entry.seq > self._acknowledged][:MOST_PER_BATCH]

    def recent(self, seconds: float) -> list[Entry]:
        since = time.monotonic() - seconds
        return [entry for entry in self._copy()[-MOST_PER_BATCH:] if entry.at >= since]

    def acknowledge(self, entries: list[Entry]) -> None:
        if entries:
            self._acknowledged = entries[-1].seq

    def batch(self, entries: list[Entry]) -> Batch:
        def listed(kind: type) -> list[Batch]:
            return [{"seq": seq, **asdict(item)} for seq, _, item in entries if type(item) is kind]

        return {
            **self._identity,
            "sent_at": time.time(),
            "dropped": self._dropped,
            "requests": listed(FinishedRequest),
            "steps": listed(Step),
        }

    def _copy(self) -> list[Entry]:
        with self._lock:
            return list(self._entries)

    def _append(self, item: FinishedRequest | Step) -> None:
        if len(self._entries) == MOST_KEPT and self._entries[0].seq > self._acknowledged:
            self._dropped += 1
        self._seq += 1
        self._entries.append(Entry(self._seq, time.monotonic(), item))
