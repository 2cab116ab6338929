import { type JsonObject, parseObject } from '../../../protocols/json';
import type { Call } from '../../guard';

const parsed = new WeakMap<Call, JsonObject | undefined>();

/** Of a call that has ended. They may hold a whole file, so all guards share one parse. */
export function argumentsOf(call: Call): JsonObject | undefined {
  if (!parsed.has(call)) parsed.set(call, parseObject(call.arguments));
  return parsed.get(call);
}
