"""What the engines hand to the hooks, under the names of their source."""

from importlib.metadata import entry_points
from types import SimpleNamespace


def load(group, name):
    return entry_points(group=group)[name].load()


def stat_logger(rank=0):
    return load("vllm.stat_logger_plugins", "tandem_stat_logger")(None, rank)


def vllm_request(**fields):
    usual = {
        "request_id": "chatcmpl-a",
        "finish_reason": "length",
        "num_prompt_tokens": 100,
        "num_generation_tokens": 21,
        "num_cached_tokens": 60,
        "num_preemptions": 1,
        "queued_time": 0.005,
        "prefill_time": 0.08,
        "decode_time": 0.4,
        "is_corrupted": False,
    }
    return SimpleNamespace(**usual | fields)


def vllm_iteration(*requests, tokens=0):
    return SimpleNamespace(finished_requests=requests, num_generation_tokens=tokens)


def vllm_scheduler(running=1):
    return SimpleNamespace(
        num_running_reqs=running,
        num_waiting_reqs=2,
        num_skipped_waiting_reqs=1,
        num_preempted_reqs=1,
        kv_cache_usage=0.25,
        prefix_cache_stats=SimpleNamespace(queries=100, hits=60),
        spec_decoding_stats=SimpleNamespace(num_drafts=2, num_draft_tokens=6, num_accepted_tokens=3),
    )


def sglang_output(**fields):
    usual = {
        "id": "a",
        "finish_reason": {"type": "length", "length": 21},
        "prompt_tokens": 100,
        "completion_tokens": 21,
        "cached_tokens": 60,
        "num_retractions": 1,
        "queue_time": 0.005,
        "forward_entry_time": 1000.0,
        "prefill_finished_time": 1000.08,
        "request_finished_ts": 1000.48,
        "spec_verify_ct": 7,
        "spec_num_proposed_drafts": 21,
        "spec_num_correct_drafts": 14,
    }
    return {"text": "the answer's words", "meta_info": usual | fields}


def sglang_stats():
    running, queued = SimpleNamespace(total=1), SimpleNamespace(total=3)
    return SimpleNamespace(num_running_reqs=running, num_queue_reqs=queued, token_usage=0.25, gen_throughput=50.0)
