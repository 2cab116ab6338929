"""SGLang finishes requests in its tokenizer process and keeps its gauges in its schedulers. Each reports for itself."""

import time
from importlib.util import find_spec
from typing import TYPE_CHECKING, TypedDict

from sglang.srt.plugins.hook_registry import HookRegistry, HookType

from .figures import FinishedRequest, measured, milliseconds, request_id, share
from .reporting import harmless, outbox_of

if TYPE_CHECKING:
    from sglang.srt.observability.metrics_collector import SchedulerMetricsCollector, SchedulerStats

ENGINE = "sglang"
# It moved from the second to the first in 1.0.
REQUEST_LOGGERS = ("sglang.srt.observability.request_logger", "sglang.srt.utils.request_logger")
SCHEDULER_STATS = "sglang.srt.observability.metrics_collector.SchedulerMetricsCollector.log_stats"


class MetaInfo(TypedDict, total=False):
    """The times are there only with `--enable-metrics`, and are seconds."""

    id: str
    finish_reason: dict[str, str]
    prompt_tokens: int
    completion_tokens: int
    cached_tokens: int
    num_retractions: int
    queue_time: float
    forward_entry_time: float
    prefill_finished_time: float
    request_finished_ts: float
    spec_verify_ct: int
    spec_num_proposed_drafts: int
    spec_num_correct_drafts: int


class Output(TypedDict):
    meta_info: MetaInfo


@harmless
def register() -> None:
    HookRegistry.register(SCHEDULER_STATS, after_stats, HookType.AFTER)
    module = next(name for name in REQUEST_LOGGERS if find_spec(name))
    # It is called for every finished request, whether or not requests are logged.
    HookRegistry.register(f"{module}.RequestLogger.log_finished_request", after_request, HookType.AFTER)


@harmless
def after_request(
    _result: None, _logger: object, _obj: object, out: Output, *_others: object, **_named: object
) -> None:
    meta = out["meta_info"]
    if meta["id"].startswith("HEALTH_CHECK"):
        return
    outbox_of(ENGINE).add(
        FinishedRequest(
            id=request_id(meta["id"]),
            t_end=time.time(),
            prompt_tokens=meta.get("prompt_tokens"),
            completion_tokens=meta.get("completion_tokens"),
            cached_tokens=meta.get("cached_tokens"),
            queue_ms=milliseconds(meta.get("queue_time")),
            prefill_ms=_between(meta.get("forward_entry_time"), meta.get("prefill_finished_time")),
            decode_ms=_between(meta.get("prefill_finished_time"), meta.get("request_finished_ts")),
            preemptions=meta.get("num_retractions"),
            finish_reason=(meta.get("finish_reason") or {}).get("type"),
            spec_verify_ct=meta.get("spec_verify_ct"),
            spec_draft_tokens=meta.get("spec_num_proposed_drafts"),
            spec_accepted=meta.get("spec_num_correct_drafts"),
        )
    )


@harmless
def after_stats(_result: None, collector: "SchedulerMetricsCollector", stats: "SchedulerStats") -> None:
    # The later stages of a pipeline see the same requests again.
    if collector.labels.get("pp_rank"):
        return
    with outbox_of(ENGINE).step(collector.labels.get("dp_rank") or 0) as step:
        step.running = stats.num_running_reqs.total
        step.waiting = stats.num_queue_reqs.total
        step.kv_usage = share(stats.token_usage)
        step.gen_tps = measured(stats.gen_throughput)


def _between(start: float | None, end: float | None) -> float | None:
    return milliseconds(end - start) if start and end else None
