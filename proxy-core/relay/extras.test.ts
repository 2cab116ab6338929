import { expect, test } from 'vitest';
import { completion, usageOf } from '../testing/chat-frames';
import { ASK, oneBackend } from '../testing/one-backend';

const PRICE = { input: 2, output: 10, extras: { audio_input: 40, web_search: 10 }, tiers: { flex: 0.5 } };
const usage = { input_tokens: 1000, output_tokens: 100 };
const chat = (more, details) => [
  'chat/completions',
  { ...completion({ content: 'ok' }, 'stop', usageOf(1000, 100, details)), ...more },
];
const response = (more) => ['responses', { status: 'completed', usage, ...more }];
const message = (more) => ['messages', { content: [], stop_reason: 'end_turn', usage: { ...usage, ...more } }];
const webCall = (type) => ({ type: 'web_search_call', action: { type } });

test('tiers, audio and searches are charged at their own rates, and without one are unpriced', async () => {
  const { proxy, engine, lastRow } = await oneBackend({ kind: 'openrouter' });
  await proxy.api('PUT', '/v1/config/backends/b/models/m', { price: PRICE });
  for (const [[route, json], cost_micros, extras] of [
    [chat({ service_tier: 'default' }, { prompt_tokens_details: { audio_tokens: 0 } }), 3000, null],
    [chat({ service_tier: 'flex' }), 1500, { tier: 'flex' }],
    [chat({ service_tier: 'priority' }), null, { tier: 'priority' }],
    [chat({}, { prompt_tokens_details: { audio_tokens: 500 } }), 22_000, { audio_input: 500 }],
    [chat({}, { completion_tokens_details: { audio_tokens: 50 } }), null, { audio_output: 50 }],
    [response({ output: [webCall('search'), webCall('open_page')] }), 13_000, { web_search: 1 }],
    [
      response({ service_tier: 'flex', tool_usage: { web_search: { num_requests: 2 } } }),
      21_500,
      { tier: 'flex', web_search: 2 },
    ],
    [response({ output: [{ type: 'image_generation_call' }] }), null, { unmetered_tool: 'image_generation' }],
    [message({ service_tier: 'standard', inference_geo: 'global' }), 3000, null],
    [message({ server_tool_use: { web_search_requests: 3 } }), 33_000, { web_search: 3 }],
    [message({ speed: 'fast' }), null, { tier: 'fast' }],
  ]) {
    engine.next({ json });
    await (await proxy.post(`/v1/${route}`, ASK)).text();
    const row = await lastRow();
    expect([row.prompt_tokens, row.cost_micros, row.attempts[0].extras], JSON.stringify(json)).toEqual([
      1000,
      cost_micros,
      extras,
    ]);
    if (cost_micros === null) expect(row.attempts[0].budget_micros).toBe(3000);
  }
  expect((await proxy.api('GET', '/v1/usage/totals')).body).toMatchObject({ unpriced: 4, cost_micros: 97_000 });
});
