import { HISTORY_SECONDS, type Lane, type Traffic } from '../../contract/parallel';
import type { Recent, Second } from '../recent';

const RATE_SECONDS = 2;

const sum = (seconds: readonly Second[], figure: (second: Second) => number): number =>
  seconds.reduce((all, second) => all + figure(second), 0);

/** Of one backend, or of all. */
export function trafficOf(backends: readonly Recent[], lanes: readonly Lane[], now: number): Traffic {
  const window = backends.flatMap((recent) => recent.since(HISTORY_SECONDS, now));
  const minute = backends.flatMap((recent) => recent.since(60, now));
  const tokens = backends.reduce((all, recent) => recent.history(now, RATE_SECONDS).reduce((a, b) => a + b, all), 0);
  const uncounted = lanes.filter((lane) => lane.state !== 'done' && lane.tokens === null && lane.frames > 0).length;
  const ttfts = Float64Array.from(window.flatMap((second) => second.ttfts)).sort();
  const percentile = (share: number) => ttfts[Math.ceil(ttfts.length * share) - 1] ?? null;
  const cacheable = sum(window, (second) => second.cacheableTokens);
  const costless = sum(minute, (second) => second.costless);
  const states = { waiting: 0, thinking: 0, tool_call: 0, writing: 0, done: 0 };
  for (const { state } of lanes) states[state] += 1;

  return {
    decode_now: tokens === 0 && uncounted > 0 ? null : Math.round((tokens / RATE_SECONDS) * 10) / 10,
    uncounted,
    states,
    ttft_p50_ms: percentile(0.5),
    ttft_p90_ms: percentile(0.9),
    cache_hit_rate: cacheable > 0 ? sum(window, (second) => second.cachedTokens) / cacheable : null,
    cost_minute_micros:
      costless > 0 && !minute.some(({ costed }) => costed) ? null : sum(minute, (second) => second.costMicros),
    costless_minute: costless,
  };
}

/** How many answers of the last five minutes went by without any stating cached tokens. */
export function answersWithoutCache(recent: Recent, now: number): number {
  const window = recent.since(HISTORY_SECONDS, now);
  return window.some((second) => second.cacheableTokens) ? 0 : sum(window, (second) => second.counted);
}
