"""The shapes that the proxy takes, and the care that an engine's numbers need on the way there."""

import math
from dataclasses import dataclass

MAX_ID_LENGTH = 256


@dataclass(slots=True)
class FinishedRequest:
    id: str | None
    t_end: float
    prompt_tokens: int | None
    completion_tokens: int | None
    cached_tokens: int | None
    queue_ms: float | None
    prefill_ms: float | None
    decode_ms: float | None
    preemptions: int | None
    finish_reason: str | None
    corrupted: bool | None = None
    spec_verify_ct: int | None = None
    spec_draft_tokens: int | None = None
    spec_accepted: int | None = None


@dataclass(slots=True)
class Drafts:
    drafts: int = 0
    draft_tokens: int = 0
    accepted: int = 0


@dataclass(slots=True)
class Step:
    """One scheduler's latest gauges, and what it has counted since the last batch."""

    rank: int
    running: int | None = None
    waiting: int | None = None
    kv_usage: float | None = None
    gen_tps: float | None = None
    tokens: int | None = None
    prefix_queries: int | None = None
    prefix_hits: int | None = None
    preempted: int | None = None
    spec: Drafts | None = None


def measured(value: float | None) -> float | None:
    """An interval with an end that was never stamped comes out negative, and is no measurement."""
    return float(value) if value is not None and math.isfinite(value) and value >= 0 else None


def milliseconds(seconds: float | None) -> float | None:
    return None if seconds is None else measured(round(seconds * 1000, 3))


def share(value: float) -> float | None:
    return measured(min(value, 1))


def plus(total: int | None, term: int | None) -> int | None:
    return total if term is None else (total or 0) + int(term)


def request_id(value: object) -> str | None:
    """A client chooses it, and an overlong one must not get a whole batch refused."""
    return value[:MAX_ID_LENGTH] if isinstance(value, str) else None
