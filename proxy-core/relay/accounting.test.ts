import { expect, onTestFinished, test, vi } from 'vitest';
import { costMicros } from '../contract/cost';
import { NO_COUNTS } from '../contract/counts';
import { sseEvent } from '../protocols/sse';
import { completion, DONE, delta, finish, toolCall, usageFrame, usageOf } from '../testing/chat-frames';
import { ASK, ASK_STREAM, CHAT, oneBackend } from '../testing/one-backend';

async function priced(price, fields) {
  const setup = await oneBackend(fields);
  const setPrice = (next) => setup.proxy.api('PUT', '/v1/config/backends/b/models/m', { price: next });
  await setPrice(price);
  const rowFor = async (answer, path = CHAT) => {
    setup.engine.next(answer);
    await (await setup.proxy.post(path, answer.steps ? ASK_STREAM : ASK)).text();
    return setup.lastRow();
  };
  return { ...setup, setPrice, rowFor };
}

const using = (usage) => ({ json: completion({ content: 'ok' }, 'stop', usage) });
const messageStream = (start, end) => ({
  steps: [
    sseEvent({ type: 'message_start', message: { usage: start } }),
    sseEvent({ type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: end }),
    sseEvent({ type: 'message_stop' }),
  ],
});

test("Anthropic's running totals are not summed, and cache tokens are charged once", async () => {
  const { rowFor } = await priced(
    { input: 2, cache_write: 2.5, cached_input: 0.2, output: 10 },
    { kind: 'anthropic', key: 'backend-key' },
  );
  const start = { input_tokens: 20, cache_read_input_tokens: 80, output_tokens: 1 };
  expect(await rowFor(messageStream(start, { ...start, output_tokens: 30 }), '/v1/messages')).toMatchObject({
    prompt_tokens: 100,
    cached_tokens: 80,
    completion_tokens: 30,
  });
  const written = { input_tokens: 10, cache_creation_input_tokens: 1000, cache_read_input_tokens: 2000 };
  expect(
    await rowFor(messageStream(written, { input_tokens: null, output_tokens: 100 }), '/v1/messages'),
  ).toMatchObject({
    prompt_tokens: 3010,
    cost_micros: 3920,
  });
});

test('a cache write for an hour costs twice the input price', async () => {
  const { rowFor } = await priced({ input: 2, cache_write: 2.5, output: 10 }, { kind: 'anthropic' });
  const cache_creation = { ephemeral_5m_input_tokens: 400, ephemeral_1h_input_tokens: 600 };
  const start = { input_tokens: 0, cache_creation_input_tokens: 1000, cache_creation };
  expect(await rowFor(messageStream(start, { output_tokens: 0 }), '/v1/messages')).toMatchObject({
    cache_write_tokens: 1000,
    cost_micros: 400 * 2.5 + 600 * 4,
    attempts: [{ cache_write_1h_tokens: 600 }],
  });
});

test('a prompt past the threshold puts the whole request at the long-prompt rates', async () => {
  const { rowFor } = await priced({ input: 1, output: 10, long_prompt: { above_tokens: 1000, input: 2, output: 15 } });
  expect((await rowFor(using(usageOf(1000, 10)))).cost_micros).toBe(1100);
  expect(await rowFor(using(usageOf(1001, 10)))).toMatchObject({
    cost_micros: 2152,
    attempts: [{ rates: { input: 2 } }],
  });
});

test('a later price never rewrites history', async () => {
  const { proxy, rowFor, setPrice } = await priced(null);
  await rowFor(using(usageOf(1000, 100)));
  await setPrice({ input: 1, output: 10 });
  await rowFor(using(usageOf(1000, 100, { prompt_tokens_details: { cached_tokens: 400 } })));
  await setPrice({ input: 0, output: 0 });
  await rowFor(using(usageOf(1000, 100)));
  expect((await proxy.rows()).map(({ cost_micros }) => cost_micros)).toEqual([0, 2000, null]);
});

test('reasoning that the completion count leaves out is still charged', async () => {
  const { rowFor } = await priced({ input: 1, output: 10 });
  const usage = usageOf(10, 5, { total_tokens: 115, completion_tokens_details: { reasoning_tokens: 100 } });
  expect(await rowFor(using(usage))).toMatchObject({ completion_tokens: 5, reasoning_tokens: 100, cost_micros: 1060 });
});

test('an embedding needs no output price', async () => {
  const { rowFor } = await priced({ input: 0.02 });
  const answer = { json: { data: [], usage: { prompt_tokens: 1000, total_tokens: 1000 } } };
  expect(await rowFor(answer, '/v1/embeddings')).toMatchObject({ prompt_tokens: 1000, cost_micros: 20 });
});

test('what was not measured is null', async () => {
  const { rowFor } = await priced({ input: 1, output: 1 });
  const unmeasured = await rowFor({ steps: [delta({ content: 'a' }), finish('stop'), DONE] });
  expect(unmeasured).toMatchObject({ ...NO_COUNTS, usage_source: 'none', cost_micros: null, decode_tps: null });
  const uncounted = {
    steps: [delta({ reasoning_content: 'hm' }), finish('stop'), usageFrame(1, 1, { reasoning_tokens: 0 })],
  };
  expect(await rowFor(uncounted)).toMatchObject({ thinking: true, reasoning_tokens: null });
  expect(await rowFor(using(usageOf(1, 1)))).toMatchObject({ ttft_ms: null, decode_ms: null, decode_tps: null });
});

test('the decode rate counts the tokens that came between the first frame and the last', async () => {
  const { rowFor } = await priced(null);
  const hidden = { completion_tokens_details: { reasoning_tokens: 90 } };
  const row = await rowFor({
    steps: [delta({ content: 'a' }), 100, toolCall(0, 'c', 'f', '{}'), finish('stop'), usageFrame(5, 101, hidden)],
  });
  expect((row.decode_tps * row.decode_ms) / 1000).toBeCloseTo(10, 1);
  expect(row).toMatchObject({ finish_reason: 'tool_calls', tool_calls: 1 });
});

test('only DeepSeek has off-peak hours', async () => {
  const price = { input: 0.3, cached_input: 0.006, output: 1.2, offpeak: { input: 0.15, output: 0.6 } };
  const { proxy, rowFor } = await priced(price, { kind: 'deepseek', key: 'backend-key' });
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const costAt = async (time) => {
    vi.setSystemTime(new Date(`2030-01-${time}Z`));
    return (await rowFor(using(usageOf(2000, 1000, { prompt_cache_hit_tokens: 1000 })))).cost_micros;
  };
  const [peak, offPeak] = [1506, 756];
  // The 4th is a Friday.
  const times = {
    '04T00:59': offPeak,
    '04T01:00': peak,
    '04T04:00': offPeak,
    '04T09:59': peak,
    '04T10:00': offPeak,
    '05T02:00': offPeak,
  };
  for (const [time, cost] of Object.entries(times)) expect(await costAt(time), time).toBe(cost);
  await proxy.api('PATCH', '/v1/config/backends/b', { kind: 'vllm' });
  expect(await costAt('06T02:00')).toBe(peak);
});

test('half a micro rounds up, whatever binary fractions say', () => {
  const rates = { input: 1.005, cached_input: null, cache_write: null, output: 0 };
  expect(costMicros({ ...NO_COUNTS, prompt_tokens: 100, completion_tokens: 0 }, rates)).toBe(101);
});
