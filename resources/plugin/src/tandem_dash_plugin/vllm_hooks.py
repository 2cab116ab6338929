"""vLLM calls a stat logger after each step, on the event loop of its API server."""

import time
from typing import TYPE_CHECKING

from vllm import envs
from vllm.v1.metrics.loggers import StatLoggerBase

from .figures import Drafts, FinishedRequest, Step, milliseconds, plus, request_id, share
from .outbox import Batch
from .reporting import harmless, outbox_of

if TYPE_CHECKING:
    from fastapi import FastAPI
    from vllm.v1.metrics.stats import FinishedRequestStats, IterationStats, SchedulerStats

ENGINE = "vllm"
PAGE_SECONDS = 90


class StatLogger(StatLoggerBase):
    """vLLM makes one for each data-parallel engine."""

    def __init__(self, vllm_config: object, engine_index: int = 0) -> None:
        self._rank = engine_index

    @harmless
    def log_engine_initialized(self) -> None:
        with outbox_of(ENGINE).step(self._rank) as step:
            step.running = step.waiting = 0

    @harmless
    def record(
        self,
        scheduler_stats: "SchedulerStats | None",
        iteration_stats: "IterationStats | None",
        *_others: object,
        **_named: object,
    ) -> None:
        outbox = outbox_of(ENGINE)
        for request in iteration_stats.finished_requests if iteration_stats else ():
            outbox.add(_finished(request))
        with outbox.step(self._rank) as step:
            if iteration_stats:
                step.tokens = plus(step.tokens, iteration_stats.num_generation_tokens)
            if scheduler_stats:
                _add_scheduler(step, scheduler_stats)
            # Releases differ in which of the two counts them.
            for stats in (scheduler_stats, iteration_stats):
                step.preempted = plus(step.preempted, getattr(stats, "num_preempted_reqs", None))


def _add_scheduler(step: Step, stats: "SchedulerStats") -> None:
    step.running = stats.num_running_reqs
    step.waiting = stats.num_waiting_reqs + getattr(stats, "num_skipped_waiting_reqs", 0)
    step.kv_usage = share(stats.kv_cache_usage)
    step.prefix_queries = plus(step.prefix_queries, stats.prefix_cache_stats.queries)
    step.prefix_hits = plus(step.prefix_hits, stats.prefix_cache_stats.hits)
    if drafted := stats.spec_decoding_stats:
        step.spec = step.spec or Drafts()
        step.spec.drafts += drafted.num_drafts
        step.spec.draft_tokens += drafted.num_draft_tokens
        step.spec.accepted += drafted.num_accepted_tokens


def _finished(stats: "FinishedRequestStats") -> FinishedRequest:
    reported = request_id(getattr(stats, "request_id", None))
    return FinishedRequest(
        # A stored response can be fetched by its id, which must therefore stay in the engine.
        id="resp" if reported and reported.startswith("resp_") else reported,
        t_end=time.time(),
        prompt_tokens=stats.num_prompt_tokens,
        completion_tokens=stats.num_generation_tokens,
        cached_tokens=getattr(stats, "num_cached_tokens", None),
        queue_ms=milliseconds(stats.queued_time),
        prefill_ms=milliseconds(stats.prefill_time),
        decode_ms=milliseconds(stats.decode_time),
        preemptions=getattr(stats, "num_preemptions", None),
        finish_reason=str(stats.finish_reason),
        # Unless vLLM is told to look, its False means only that it has not.
        corrupted=stats.is_corrupted if getattr(envs, "VLLM_COMPUTE_NANS_IN_LOGITS", False) else None,
    )


class StatsPage:
    """`GET /tandem/stats`, for a proxy that the engine cannot reach. vLLM loads it only if `VLLM_PLUGINS` names it."""

    name = "tandem_stats"
    required_tasks = None

    def attach_router(self, app: "FastAPI") -> None:
        app.add_api_route("/tandem/stats", latest_batch, response_model=None)

    async def init_state(self, engine_client: object, state: object, args: object) -> None:
        """The page keeps nothing in the app's state."""


def latest_batch() -> Batch:
    outbox = outbox_of(ENGINE)
    return outbox.batch(outbox.recent(PAGE_SECONDS))
