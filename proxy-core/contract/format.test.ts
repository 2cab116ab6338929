import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as format from './format';

test.each([
  [format.formatUsd, 0, '$0.00'],
  [format.formatUsd, 1, '$0.000001'],
  [format.formatUsd, 12_345, '$0.0123'],
  [format.formatUsd, 999_999, '$1.00'],
  [format.formatUsd, 1_234_567_890, '$1,234.57'],
  [format.formatUsdExact, 1_234_567, '$1.234567'],
  [format.formatPrice, 0.006, '$0.006'],
  [format.formatTokens, 9999, '9,999'],
  [format.formatTokens, 999_950, '1M'],
  [format.formatDuration, 0.42, '0.4 ms'],
  [format.formatDuration, 999.6, '1.0 s'],
  [format.formatDuration, 59_960, '1 min 0 s'],
  [format.formatDuration, 3_599_600, '1 h 0 min'],
  [format.formatRate, 42.46, '42.5 tok/s'],
  [format.formatRate, 95_428.3, '95.4K tok/s'],
  [format.formatPercent, 0, '0%'],
  [format.formatPercent, 0.0001, '<0.1%'],
  [format.formatPercent, 0.9999, '99.9%'],
  [format.formatPercent, 1, '100%'],
  [format.formatCount, null, '—'],
  [format.formatPercent, Number.NaN, '—'],
])('%o of %s is %s', (formatter, value, expected) => {
  expect(formatter(value)).toBe(expected);
});

test('unknown, unpriced and zero costs read differently', () => {
  const counted = { prompt_tokens: 10, completion_tokens: 2 };
  expect(format.formatCost({ ...counted, cost_micros: 0 })).toBe('$0.00');
  expect(format.formatCost({ ...counted, cost_micros: null })).toBe('unpriced');
  expect(format.formatCost({ prompt_tokens: null, completion_tokens: null, cost_micros: null })).toBe('—');
});

test('a shown cost is within half a percent of the true one', () => {
  const closeEnough = (micros) =>
    Math.abs(Number(format.formatUsd(micros).replace(/[$,]/g, '')) * 1e6 - micros) <= micros * 0.00501;
  fc.assert(fc.property(fc.oneof(fc.nat(2e4), fc.nat(2e6), fc.nat()), closeEnough), { seed: 1, numRuns: 500 });
});

test('a date names its year only when that is not this one', () => {
  const now = new Date(2027, 0, 4).getTime();
  expect(format.formatDateTime(new Date(2027, 0, 3, 0, 5, 9).getTime(), now)).toBe('Jan 3, 00:05:09');
  expect(format.formatDate(new Date(2026, 11, 31).getTime(), now)).toBe('Dec 31, 2026');
});
