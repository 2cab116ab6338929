import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { kindOf } from '../backends/kinds';
import { batchSchema } from './batch';
import { Feed } from './feed';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function feeding() {
  const feed = new Feed();
  let seq = 0;
  const numbered = (items) => items.map((item) => ({ seq: ++seq, ...item }));
  const after = (seconds, steps = [], requests = []) => {
    vi.advanceTimersByTime(seconds * 1000);
    const batch = { instance: 'a', engine_version: '1.2', steps: numbered(steps), requests: numbered(requests) };
    feed.receive(batchSchema.parse(batch), kindOf('vllm').plugin);
    return feed.figures.figures;
  };
  return { feed, after };
}

test("the card's figures add up schedulers, and leave out what was never sent", () => {
  const { after } = feeding();
  after(0, [{ running: 9, waiting: 9, kv_usage: 1, tokens: 1e6 }]);
  const steps = [
    { running: 2, waiting: 0, kv_usage: 0.5, tokens: 300, prefix_queries: 100, prefix_hits: 25, preempted: 1 },
    { rank: 1, running: 1, waiting: 4, kv_usage: 0.25, tokens: 100, spec: { drafts: 2, draft_tokens: 8, accepted: 6 } },
  ];
  const requests = [10, 30].map((queue_ms) => ({ queue_ms, prompt_tokens: 100, cached_tokens: 50, prefill_ms: 25 }));
  expect(after(10, steps, requests)).toEqual({
    ...{ running: 3, waiting: 4, kv_usage: 0.375, decode_tps: 40, cache_hit_rate: 0.25, preemptions: 1 },
    ...{ queue_ms: 20, prefill_ms: 25, prefill_tps: 2000, spec_accept_rate: 0.75, spec_accept_length: 4 },
    window_ms: 10_000,
  });
});

test('sums cover five minutes, and after 60 silent seconds there are no figures', () => {
  const { feed, after } = feeding();
  expect(after(0, [{ gen_tps: 50 }], [{ queue_ms: 10 }])).toEqual({ decode_tps: 50, queue_ms: 10, window_ms: 0 });
  for (let beat = 0; beat < 5; beat++) expect(after(59).queue_ms).toBe(10);
  expect(after(59)).toEqual({ decode_tps: 50, window_ms: 300_000 });
  vi.advanceTimersByTime(60_000);
  expect(feed.figures).toBeNull();
  expect(after(0)).toEqual({ window_ms: 0 });
});
