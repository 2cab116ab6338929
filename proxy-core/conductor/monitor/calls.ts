import { randomBytes } from 'node:crypto';
import { asArray, asObject, asString, type JsonObject } from '../../protocols/json';
import type { Call } from '../guard';

/**
 * Writes calls as the chat protocol has them. `stated` holds the backend's own first mention of each, whose other
 * fields are kept: Gemini, for one, signs its calls and wants the signature back.
 */
export function chatCalls(calls: readonly Call[], stated: readonly JsonObject[]): JsonObject[] {
  return calls.map(({ id, name, arguments: text }, at) => {
    const { index: _, ...own } = asObject(stated[at]);
    const called = own.custom ? { custom: { name, input: text } } : { function: { name, arguments: text } };
    return { type: 'function', ...own, id: id || newCallId(), ...called };
  });
}

/** The entries of a delta or a message that open a call. */
export function callOpenings(message: JsonObject): JsonObject[] {
  return asArray(message.tool_calls)
    .map(asObject)
    .filter((piece) => asString(asObject(piece.function ?? piece.custom).name));
}

/** Mistral's templates refuse any id that is not nine letters and digits. */
const newCallId = (): string => `c${randomBytes(4).toString('hex')}`;
