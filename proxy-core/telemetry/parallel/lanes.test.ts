import { expect, test, vi } from 'vitest';
import { DONE, delta, finish, toolCall, usageFrame } from '../../testing/chat-frames';
import { ASK, ASK_STREAM, CHAT, oneBackend } from '../../testing/one-backend';
import { expectCard, parallelView, skippableClock } from '../../testing/watched';

const words = (count) => delta({ content: ' word' }).repeat(count);
const callPieces = (count) => toolCall(0, 'c', 'read', '{') + toolCall(0, '', '', ' ').repeat(count - 1);
const ending = (tokens, more) => finish('stop') + usageFrame(100, tokens, more) + DONE;

async function setUp(fields) {
  const { engine, proxy } = await oneBackend({ host: 'off', ...fields });
  const answer = async (frames, tokens, more) => {
    engine.next({ steps: [frames + ending(tokens, more)] });
    await (await proxy.post(CHAT, ASK_STREAM)).text();
  };
  const expectLane = (fields) => {
    const running = async () => (await parallelView(proxy)).lanes.filter(({ state }) => state !== 'done');
    return expect.poll(running, { timeout: 20_000 }).toMatchObject([fields]);
  };
  /** A stream that stays open until `end`. */
  const hold = async (frames, headers) => {
    let upstream: { write(text: string): void; end(text: string): void };
    engine.next({ steps: [frames, (response) => new Promise((done) => (upstream = response.on('close', done)))] });
    const response = await proxy.post(CHAT, ASK_STREAM, { headers });
    await vi.waitUntil(() => upstream, 20_000);
    const end = (tokens) => {
      upstream.end(ending(tokens));
      return response.text();
    };
    return { write: (text) => upstream.write(text), end, id: response.headers.get('x-tandem-request-id') };
  };
  /** What a running answer of 20 frames shows; it then ends with 20 tokens. */
  const shownTokens = async (frames = words(20)) => {
    const stream = await hold(frames);
    await expectLane({ frames: 20 });
    const { tokens } = (await parallelView(proxy)).lanes.find(({ state }) => state !== 'done');
    await stream.end(20);
    return tokens;
  };
  return { engine, proxy, answer, hold, expectLane, shownTokens };
}

test('frames are tokens after two matching answers, for text and for tool calls apart', async () => {
  const { answer, shownTokens } = await setUp();
  await answer(words(296), 300);
  expect([await shownTokens(), await shownTokens()]).toEqual([null, 20]);
  const call = callPieces(20);
  expect([await shownTokens(call), await shownTokens(call), await shownTokens(call)]).toEqual([null, null, 20]);
});

test('one miss counts for the next eight answers', async () => {
  const { answer, shownTokens } = await setUp();
  await answer(words(294), 300);
  for (let count = 0; count < 7; count++) await answer(words(20), 20);
  expect([await shownTokens(), await shownTokens()]).toEqual([null, 20]);
});

test('answers too short to tell prove nothing', async () => {
  const { answer, shownTokens } = await setUp();
  for (let count = 0; count < 3; count++) await answer(words(1), 3);
  expect(await shownTokens()).toBeNull();
});

test('a lane follows its request, lingers four seconds, and each token enters the history once', async () => {
  const skip = skippableClock();
  const { proxy, answer, hold, expectLane } = await setUp();
  await proxy.api('PUT', '/v1/config/backends/b/models/m', { price: { input: 1, output: 10 } });
  await answer(words(20), 20, { prompt_tokens_details: { cached_tokens: 0 } });
  await answer(words(20), 20, { prompt_tokens_details: { cached_tokens: 50 } });

  const stream = await hold(delta({ reasoning_content: 'hm' }), { 'x-session-id': 's1', 'user-agent': 'opencode/1' });
  const who = {
    request_id: stream.id,
    model: 'm',
    backend: 'b',
    client_kind: 'opencode',
    user: 'local',
    session: 's1',
  };
  await expectLane({ ...who, state: 'thinking', tokens: 1, ttft_ms: expect.any(Number) });
  skip(1000);
  stream.write(words(100));
  await expectLane({ state: 'writing', tokens: 101, cost_micros: 1010, cost_partial: true });
  const [lane] = (await parallelView(proxy)).lanes;
  expect(lane.decode_average).toBeCloseTo(100_000 / (lane.elapsed_ms - lane.ttft_ms), 0);

  skip(4000);
  await expectLane({ tokens: 101, decode_now: 0 });
  await stream.end(102);
  const done = { ...who, state: 'done', outcome: 'ok', tokens: 102, cost_micros: 1120, cost_partial: false };
  expect(await parallelView(proxy)).toMatchObject({ lanes: [done], states: { done: 1, writing: 0 } });

  skip(4000);
  const view = await parallelView(proxy);
  expect(view).toMatchObject({ lanes: [], cache_hit_rate: 0.25, cost_minute_micros: 1720, decode_now: 0 });
  expect(view.backends[0].history.reduce((a, b) => a + b)).toBeCloseTo(142, 0);
  const ttfts = (await proxy.rows()).map(({ ttft_ms }) => ttft_ms).sort((a, b) => a - b);
  expect([view.ttft_p50_ms, view.ttft_p90_ms]).toEqual(ttfts.slice(1));

  skip(60_000);
  expect(await parallelView(proxy)).toMatchObject({ cost_minute_micros: 0, cache_hit_rate: 0.25 });
  skip(240_000);
  expect(await parallelView(proxy)).toMatchObject({ ttft_p50_ms: null, cache_hit_rate: null });
});

test('tokens made before the view was opened are spread over their time, and give the total rate', async () => {
  const skip = skippableClock();
  const { proxy, answer, hold } = await setUp();
  for (const _ of [1, 2]) await answer(words(20), 20);
  const stream = await hold(words(500));
  const frames = async () => (await proxy.api('GET', '/v1/usage/running')).body.data[0].frames;
  await expect.poll(frames, { timeout: 20_000 }).toBe(500);
  skip(100_000);
  const { decode_now, lanes, backends } = await parallelView(proxy);
  const rate = expect.closeTo(500_000 / (lanes[0].elapsed_ms - lanes[0].ttft_ms), 0);
  expect([decode_now, backends[0].history.at(-50), backends[0].history.at(-200)]).toEqual([rate, rate, 0]);
  await stream.end(500);
});

test('unproven frames give no rate, and an unpriced answer no cost', async () => {
  const { proxy, hold, expectLane } = await setUp();
  const stream = await hold(words(30));
  await expectLane({ frames: 30, tokens: null, decode_now: null, cost_micros: null });
  expect(await parallelView(proxy)).toMatchObject({ decode_now: null, uncounted: 1 });
  await stream.end(90);
  expect(await parallelView(proxy)).toMatchObject({ uncounted: 0, cost_minute_micros: null, costless_minute: 1 });
});

test('requests that end while nobody watches leave no lane', async () => {
  const skip = skippableClock();
  const { proxy, answer } = await setUp();
  await parallelView(proxy);
  skip(5000);
  await answer(words(20), 20);
  expect((await parallelView(proxy)).lanes).toEqual([]);
});

test('another TandemLLM is told the request and its user, and its own counts are shown', async () => {
  const skip = skippableClock();
  const { engine, proxy, answer, hold, expectLane } = await setUp({ kind: 'tandemllm' });
  const { key } = (await proxy.api('POST', '/v1/config/users', { label: 'büro 100%' })).body;
  const board = vi.fn(() => ({ status: 401, json: {} }));
  engine.pages.set('/v1/dashboard/parallel', board);
  for (const _ of [1, 2]) await answer(words(20), 20);
  await parallelView(proxy);
  expect(board).not.toHaveBeenCalled();

  const stream = await hold(words(5), { authorization: `Bearer ${key}` });
  const { headers } = engine.requests.at(-1);
  expect(headers).toMatchObject({ 'x-tandem-relay-id': stream.id, 'x-tandem-user': 'b%c3%bcro 100%25' });
  await expectCard(proxy, { advice: [{ text: expect.stringContaining('answered 401') }] });
  skip(50_000);
  await expectLane({ frames: 5, tokens: null });
  expect(board).toHaveBeenCalledOnce();

  const lanes = [
    { relay_id: stream.id, state: 'thinking', tokens: 17, decode_now: 88.5 },
    { relay_id: stream.id, state: 'done', tokens: 2 },
    { relay_id: 'other', state: 'writing', tokens: 999 },
  ];
  board.mockReturnValueOnce({ json: { lanes } }).mockReturnValue({ delay: 60_000, json: {} });
  skip(10_000);
  await expectLane({ state: 'thinking', tokens: 17, decode_now: 88.5 });
  skip(3001);
  await expectLane({ state: 'writing', tokens: null });
  await stream.end(20);
});

test('other kinds are not told who the user is', async () => {
  const { engine, proxy } = await setUp();
  await proxy.post(CHAT, ASK, { headers: { 'x-tandem-user': 'someone' } });
  expect(Object.keys(engine.requests[0].headers).filter((name) => name.startsWith('x-tandem-'))).toEqual([]);
});
