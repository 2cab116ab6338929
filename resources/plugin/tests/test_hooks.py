import os
from types import SimpleNamespace

from conftest import HookRegistry
from samples import load, sglang_output, sglang_stats, stat_logger, vllm_iteration, vllm_request, vllm_scheduler

from tandem_dash_plugin import sglang_hooks
from tandem_dash_plugin.reporting import outbox_of


def gathered(engine):
    outbox = outbox_of(engine)
    outbox.close_steps()
    return outbox.batch(outbox.unsent())


def test_vllm_steps_are_summed_and_gauges_are_the_latest():
    logger = stat_logger(rank=1)
    logger.record(vllm_scheduler(running=5), vllm_iteration(tokens=5), mm_cache_stats=None, engine_idx=1)
    logger.record(None, None)
    logger.record(vllm_scheduler(running=4), vllm_iteration(tokens=4))
    steps = gathered("vllm")["steps"]
    assert [steps[-1][name] for name in ("rank", "running", "waiting", "kv_usage")] == [1, 4, 3, 0.25]
    # The sender may close a step at any moment, so it is their sum that is certain.
    counted = ("tokens", "prefix_queries", "prefix_hits", "preempted")
    assert [sum(step[name] or 0 for step in steps) for name in counted] == [9, 200, 120, 2]
    assert sum(step["spec"]["accepted"] for step in steps if step["spec"]) == 6


def test_what_vllm_did_not_measure_is_null():
    stat_logger().record(None, vllm_iteration(vllm_request(prefill_time=-812.5, decode_time=float("nan"))))
    [request] = gathered("vllm")["requests"]
    assert [request[name] for name in ("queue_ms", "prefill_ms", "decode_ms", "corrupted")] == [5, None, None, None]


def test_the_stats_page_can_be_read_twice_and_hides_the_ids_of_stored_responses():
    routes = {}
    app = SimpleNamespace(add_api_route=lambda path, page, **_: routes.update({path: page}))
    load("vllm.endpoint_plugins", "tandem_stats")().attach_router(app)
    stat_logger().record(None, vllm_iteration(vllm_request(), vllm_request(request_id="resp_123")))
    for _ in range(2):
        assert [request["id"] for request in routes["/tandem/stats"]()["requests"]] == ["chatcmpl-a", "resp"]


def test_sglang_is_hooked_where_its_release_keeps_the_logger():
    load("sglang.srt.plugins", "tandem")()
    assert {target: kind.name for target, (_, kind) in HookRegistry.hooks.items()} == {
        "sglang.srt.observability.metrics_collector.SchedulerMetricsCollector.log_stats": "AFTER",
        "sglang.srt.utils.request_logger.RequestLogger.log_finished_request": "AFTER",
    }


def test_sglang_reports_no_text_no_health_check_and_no_copy_of_a_scheduler():
    for output in (sglang_output(), sglang_output(id="HEALTH_CHECK_1")):
        assert sglang_hooks.after_request(None, None, None, output, request=None) is None
    for labels in ({"pp_rank": 0, "dp_rank": 2}, {"pp_rank": 1, "dp_rank": 3}):
        sglang_hooks.after_stats(None, SimpleNamespace(labels=labels), sglang_stats())
    batch = gathered("sglang")
    assert [request["id"] for request in batch["requests"]] == ["a"]
    assert [step["rank"] for step in batch["steps"]] == [2]
    assert "words" not in str(batch)


def test_a_hook_that_no_longer_fits_warns_once_and_raises_nothing(caplog):
    logger = stat_logger()
    for _ in range(3):
        logger.record(SimpleNamespace(renamed=1), None)
        sglang_hooks.after_stats("another", "signature")
    assert len(caplog.records) == 2
    logger.record(None, vllm_iteration(vllm_request()))
    assert len(gathered("vllm")["requests"]) == 1


def test_a_forked_process_is_an_instance_of_its_own(monkeypatch):
    parent = gathered("sglang")["instance"]
    monkeypatch.setattr(os, "getpid", lambda: -1)
    assert gathered("sglang")["instance"] != parent
