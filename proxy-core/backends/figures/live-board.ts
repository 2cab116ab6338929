import type { RunningRequest } from '../../contract/live';
import { LANE_STATES } from '../../contract/parallel';
import { asAmount, asArray, asCount, asObject, asString, type JsonObject } from '../../protocols/json';

export const RELAY_ID_HEADER = 'x-tandem-relay-id';

/** What another TandemLLM says of a request that runs there. */
export interface RemoteLane {
  tokens: number;
  decode_now: number | null;
  state: RunningRequest['state'] | undefined;
  /** When it was read. */
  at: number;
}

/** Tells the engine whose request this is, and what to file it under. */
export function relayHeaders(requestId: string, user: string | null): Record<string, string> {
  const id = { [RELAY_ID_HEADER]: requestId };
  // A header holds only ASCII, while a label may be any text.
  const encoded = (text: string): string => Buffer.from(text).toString('hex').replace(/../g, '%$&');
  return user === null ? id : { ...id, 'x-tandem-user': user.replace(/[^ -~]+|%/g, encoded) };
}

/** By relay id. A finished lane is left out: it may be an earlier attempt of a request that still runs. */
export function readLiveBoard(page: JsonObject): Map<string, RemoteLane> {
  const lanes = new Map<string, RemoteLane>();
  for (const lane of asArray(page.lanes).map(asObject)) {
    const state = LANE_STATES.find((known) => known === lane.state);
    const tokens = asCount(lane.tokens);
    if (state === 'done' || tokens === null) continue;
    lanes.set(asString(lane.relay_id), { tokens, decode_now: asAmount(lane.decode_now), state, at: performance.now() });
  }
  return lanes;
}
