import { expect, test } from 'vitest';
import { kindOf } from '../kinds';
import { MetricsWindow } from './metrics-window';
import { parseSeries } from './series';

/** Takes series without the kind's prefix. */
function scraper(kind) {
  const window = new MetricsWindow(kindOf(kind).figures.metrics);
  return async (seconds, series) => {
    const page = Object.entries(series).map(([name, value]) => `${kind}:${name} ${value}\n`);
    return window.add(await parseSeries(page.join(''), window.wanted), seconds * 1000);
  };
}

test('vLLM: engines are summed, their shares averaged, and counters give what happened in between', async () => {
  const scrape = scraper('vllm');
  const page = (n) => ({
    'num_requests_running{engine="0"}': '3.0',
    'num_requests_running{engine="1"}': '2.0',
    'num_requests_waiting{engine="0"}': '0.0',
    'kv_cache_usage_perc{engine="0"}': 0.5,
    'kv_cache_usage_perc{engine="1"}': 0.25,
    'generation_tokens_total{engine="0"}': 9000 + 600 * n,
    'generation_tokens_total{engine="1"}': 400 * n,
    prefix_cache_hits_total: 5 + 750 * n,
    prefix_cache_queries_total: 5000 + 1000 * n,
    time_to_first_token_seconds_sum: 90 + 2 * n,
    time_to_first_token_seconds_count: 3 + 8 * n,
    request_queue_time_seconds_sum: 0.5 * n,
    request_queue_time_seconds_count: 8 * n,
    request_prefill_kv_computed_tokens_sum: 250 * n,
    request_prefill_time_seconds_sum: 0.5 * n,
    num_preemptions_total: 40 + 2 * n,
    spec_decode_num_drafts_total: 100 * n,
    spec_decode_num_draft_tokens_total: 200 * n,
    spec_decode_num_accepted_tokens_total: 150 * n,
    'spec_decode_num_accepted_tokens_per_pos_total{position="1"}': 60 * n,
    'spec_decode_num_accepted_tokens_per_pos_total{position="0"}': 90 * n,
  });
  expect(await scrape(0, page(0))).toMatchObject({ running: 5, decode_tps: null, preemptions: null, window_ms: 0 });
  expect(await scrape(10, page(1))).toEqual({
    running: 5,
    waiting: 0,
    kv_usage: 0.375,
    kv_tokens: null,
    kv_capacity: null,
    decode_tps: 100,
    prefill_tps: 500,
    cache_hit_rate: 0.75,
    ttft_ms: 250,
    queue_ms: 62.5,
    prefill_ms: null,
    decode_ms: null,
    preemptions: 2,
    spec_accept_rate: 0.75,
    spec_accept_length: 2.5,
    spec_by_position: [0.9, 0.6],
    window_ms: 10_000,
  });
});

test("vLLM's older names are read too", async () => {
  const scrape = scraper('vllm');
  await scrape(0, { gpu_prefix_cache_queries_total: 0 });
  const page = { gpu_cache_usage_perc: 0.2, gpu_prefix_cache_hits_total: 1, gpu_prefix_cache_queries_total: 4 };
  expect(await scrape(5, page)).toMatchObject({ kv_usage: 0.2, cache_hit_rate: 0.25 });
});

test('SGLang: copies and breakdowns count once, and gauges stand in until counters can', async () => {
  const scrape = scraper('sglang');
  const gauges = {
    'num_running_reqs{tp_rank="1",dp_rank="0",priority=""}': 9,
    'num_running_reqs{tp_rank="0",dp_rank="0",priority=""}': 4,
    'num_running_reqs{tp_rank="0",dp_rank="0",priority="0"}': 4,
    'num_running_reqs{tp_rank="2",dp_rank="1",priority=""}': 1,
    'max_total_num_tokens{tp_rank="0"}': '8.1e+06',
    gen_throughput: 77,
    cache_hit_rate: 0.1,
  };
  const first = await scrape(0, { ...gauges, generation_tokens_total: 10, prompt_tokens_total: 100 });
  expect(first).toMatchObject({ running: 5, kv_capacity: 8_100_000, decode_tps: 77, cache_hit_rate: 0.1 });
  const hits = { 'cached_tokens_total{cache_source="device"}': 30, 'cached_tokens_total{cache_source="host"}': 20 };
  const second = await scrape(5, { ...gauges, ...hits, generation_tokens_total: 60, prompt_tokens_total: 200 });
  expect(second).toMatchObject({ decode_tps: 10, cache_hit_rate: 0.5 });
});

test("llama-server's prompt count leaves the cache out, and an idle engine has no hit rate", async () => {
  const scrape = scraper('llamacpp');
  const idle = {
    prompt_tokens_total: 0,
    prompt_tokens_cached_total: 0,
    prompt_seconds_total: 0,
    tokens_predicted_total: 0,
  };
  await scrape(0, idle);
  expect(await scrape(5, idle)).toMatchObject({
    decode_tps: 0,
    cache_hit_rate: null,
    prefill_tps: null,
    kv_usage: null,
  });
  const busy = { ...idle, prompt_tokens_total: 100, prompt_tokens_cached_total: 300, prompt_seconds_total: 0.5 };
  expect(await scrape(10, busy)).toMatchObject({ cache_hit_rate: 0.75, prefill_tps: 200 });
});

test('rates cover five minutes at most, and start again with the engine', async () => {
  const scrape = scraper('vllm');
  const at = (seconds, tokens) => scrape(seconds, { generation_tokens_total: tokens });
  await at(0, 0);
  await at(100, 90_000);
  expect(await at(400, 90_300)).toMatchObject({ decode_tps: 1, window_ms: 300_000 });
  expect(await at(405, 20)).toMatchObject({ decode_tps: null });
  expect(await at(410, 70)).toMatchObject({ decode_tps: 10, window_ms: 5000 });
});
