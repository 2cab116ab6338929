import { RELAY_ID_HEADER, type RemoteLane } from '../../backends/figures/live-board';
import { costMicros } from '../../contract/cost';
import { addKnown } from '../../contract/counts';
import type { LedgerRow } from '../../contract/ledger';
import type { Lane } from '../../contract/parallel';
import { outcomeOf, outputTokens } from '../../contract/usage';
import { statedSession } from '../../protocols/session';
import type { Attempt } from '../../relay/attempt';
import type { Exchange } from '../../relay/exchange';
import { describe } from '../../relay/running';
import { tariffOf } from '../../relay/tariff';
import type { Activity } from '../activity';

/** With a poll each second, the last sighting of this age is two seconds old. */
const RATE_AGE_MS = 1500;
/** On a busy machine polls come late. Beyond this, though, a rate is not that of now. */
const MAX_RATE_MS = 10_000;
/** Over a shorter time, one frame more or less would swing a rate. */
const MIN_RATE_MS = 250;
const MAX_ID_LENGTH = 128;

function rateOf(count: number, ms: number): number | null {
  return ms >= MIN_RATE_MS && count >= 0 ? Math.round((count / ms) * 10_000) / 10 : null;
}

/** Reads lanes off the counters that the relay keeps anyway, so that watching adds nothing to a frame's way. */
export class Lanes {
  private readonly sightings = new WeakMap<Attempt, { at: number; frames: number }[]>();

  constructor(private readonly activity: Activity) {}

  running(exchange: Exchange, remote: RemoteLane | undefined, now: number): Lane {
    const lane = bareLane(exchange, now - exchange.arrivedAt);
    let counted = true;
    for (const { record } of exchange.attempts) {
      if (!record?.produced_output) continue;
      counted &&= record.completion_tokens !== null;
      lane.tokens = addKnown(lane.tokens, outputTokens(record));
      lane.cost_micros = addKnown(lane.cost_micros, record.cost_micros);
    }
    const attempt = exchange.attempts.at(-1);
    if (attempt && !attempt.record) this.addLive(lane, exchange, attempt, remote, now);
    if (!counted) lane.tokens = null;
    return lane;
  }

  private addLive(lane: Lane, exchange: Exchange, attempt: Attempt, remote: RemoteLane | undefined, now: number): void {
    const { meter } = attempt;
    const proven = meter.outputFrames > 0 && this.activity.proof.holdsFor(attempt);
    const tokens = remote?.tokens ?? (proven ? meter.outputFrames : null);
    lane.frames_now = this.frameRate(attempt, now);
    lane.state = remote?.state ?? lane.state;
    if (tokens === null) {
      if (meter.outputFrames > 0) lane.tokens = null;
      return;
    }
    const until = remote?.at ?? now;
    this.activity.progressed(attempt, tokens, until);
    lane.tokens = addKnown(lane.tokens, tokens);
    lane.decode_now = remote ? remote.decode_now : lane.frames_now;
    lane.decode_average = rateOf(tokens - 1, until - (meter.firstOutputAt ?? until));

    const { rates } = tariffOf(attempt.target, attempt.endpoint, exchange.arrivedMs);
    const soFar = { ...meter.counts, prompt_tokens: meter.counts.prompt_tokens ?? 0, completion_tokens: tokens };
    lane.cost_micros = addKnown(lane.cost_micros, costMicros(soFar, rates));
  }

  private frameRate(attempt: Attempt, now: number): number | null {
    const { outputFrames: frames, firstOutputAt } = attempt.meter;
    if (firstOutputAt === undefined) return null;
    const before = this.sightings.get(attempt) ?? [{ at: firstOutputAt, frames: 1 }];
    const recent = before.filter(({ at }) => now - at <= MAX_RATE_MS);
    this.sightings.set(attempt, [...recent, { at: now, frames }]);
    const since = recent.findLast(({ at }) => now - at >= RATE_AGE_MS) ?? recent[0];
    return since ? rateOf(frames - since.frames, now - since.at) : null;
  }
}

export function finishedLane(exchange: Exchange, row: LedgerRow): Lane {
  return {
    ...bareLane(exchange, row.total_ms),
    state: 'done',
    outcome: outcomeOf(row),
    backend: row.backend,
    ttft_ms: row.ttft_ms,
    tokens: outputTokens(row),
    decode_average: row.decode_tps,
    cost_micros: row.cost_micros,
    cost_partial: row.partial,
  };
}

function bareLane(exchange: Exchange, elapsedMs: number): Lane {
  const { request, arrival } = exchange;
  const relayId = arrival.headers[RELAY_ID_HEADER];
  return {
    ...describe(exchange),
    outcome: null,
    session: (request && statedSession(arrival.headers, request.body)?.slice(0, MAX_ID_LENGTH)) ?? null,
    relay_id: typeof relayId === 'string' ? relayId.slice(0, MAX_ID_LENGTH) : null,
    tokens: null,
    decode_now: null,
    decode_average: null,
    frames_now: null,
    cost_micros: null,
    cost_partial: true,
    elapsed_ms: Math.round(elapsedMs),
  };
}
