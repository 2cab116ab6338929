import type { TokenCounts } from '../contract/ledger';
import type { Failure } from './failure';
import type { JsonObject } from './json';

export type StopReason = 'stop' | 'length' | 'tool_calls' | 'content_filter';

/** The one vocabulary that every protocol decodes to, and that meters, guards and encoders read. */
export type AnswerEvent =
  | { type: 'text'; text: string }
  | { type: 'reasoning'; text: string }
  /** Comes again, ahead of any arguments, when the name has grown. `call` counts from 0 in order of appearance; `id` may be empty. */
  | { type: 'tool_call'; call: number; id: string; name: string }
  /** Pieces of different calls may interleave. */
  | { type: 'tool_arguments'; call: number; text: string }
  /** Output that has no word here: audio, a hosted tool, a choice other than the first. */
  | { type: 'other_output' }
  /** Totals so far; the last one wins. */
  | { type: 'usage'; counts: TokenCounts }
  /** May come more than once, and before the usage. `stated` is the service's own word. */
  | { type: 'finish'; reason: StopReason; stated: string; stopSequence?: string }
  | { type: 'error'; failure: Failure };

/** Reads one answer, so it may keep state between frames. */
export interface AnswerDecoder {
  frame(payload: JsonObject): AnswerEvent[];
  /** An answer that was not streamed. */
  whole(payload: JsonObject): AnswerEvent[];
}

/** One server-sent event, or one whole answer that was not streamed. */
export interface Frame {
  /** Exactly as sent, with the blank line that ends an event. */
  bytes: Buffer;
  /** The rest of an answer of embeddings. Copying tens of megabytes together would stall other streams. */
  moreBytes?: Buffer[];
  /** Undefined for comments, `[DONE]` and anything else that is not a JSON object. */
  payload: JsonObject | undefined;
  /** Whether this is `[DONE]`. */
  done: boolean;
  events: AnswerEvent[];
}

export function isOutput(event: AnswerEvent): boolean {
  return event.type !== 'usage' && event.type !== 'finish' && event.type !== 'error';
}
