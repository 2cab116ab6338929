import { expect, test } from 'vitest';
import list from '../../resources/prices.json';
import { costMicros, missingRate, ratesOf } from './cost';
import { NO_COUNTS } from './counts';
import { listPriceOf, priceSchema } from './price';

const extras = { audio_input: 40, audio_output: 80, web_search: 10 };
const rates = ratesOf(priceSchema.parse({ input: 2, output: 10, extras, tiers: { flex: 0.5 } }), false);
const using = (used, more) => ({ ...NO_COUNTS, prompt_tokens: 1000, completion_tokens: 100, extras: used, ...more });

test.each([
  [undefined, 3000],
  [{ tier: 'flex' }, 1500],
  [{ web_search: 2 }, 3000 + 20_000],
  [{ tier: 'flex', web_search: 1 }, 1500 + 10_000],
  [{ audio_input: 400, audio_output: 30 }, 600 * 2 + 400 * 40 + 70 * 10 + 30 * 80],
])('%j costs %d', (used, micros) => {
  expect(costMicros(using(used), rates)).toBe(micros);
});

test.each([
  ['the priority tier', using({ tier: 'priority' })],
  ['the constructor tier', using({ tier: 'constructor' })],
  ['image output', using({ image_output: 50 })],
  ['code interpreter', using({ unmetered_tool: 'code_interpreter' })],
  ['cached audio', using({ audio_input: 400 }, { cached_tokens: 100 })],
])('without a rate for %s, a request is unpriced', (missing, counts) => {
  expect([costMicros(counts, rates), missingRate(counts, rates)]).toEqual([null, missing]);
});

test('each list price can be saved as it is, with its audio and search rates', () => {
  for (const price of Object.values(list.providers).flatMap(Object.values))
    expect(priceSchema.parse(price)).toEqual(price);
  expect(listPriceOf(list, 'anthropic', 'claude-sonnet-4-5-20250929').extras).toEqual({ web_search: 10 });
  expect(listPriceOf(list, 'openai', 'gpt-audio').extras).toEqual({ audio_input: 32, audio_output: 64 });
});
