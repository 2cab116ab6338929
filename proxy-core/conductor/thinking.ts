import type { Target } from '../backends/target';
import { asObject, isObject, type JsonObject } from '../protocols/json';

export function thinkingOff({ kind, model }: Target, hasTools: boolean): JsonObject {
  return kind.dialect.effortFields({ effort: 'off', model, hasTools });
}

/** Some models can only be turned down, and spend output tokens on thinking all the same. */
export const stillThinks = ({ reasoning_effort }: JsonObject): boolean =>
  reasoning_effort !== undefined && reasoning_effort !== 'none';

/** Whether a request holds any of the fields that switch thinking `off`. */
export function holdsSwitch(request: unknown, off: unknown): boolean {
  if (!isObject(off)) return request === off;
  return Object.entries(off).some(([key, value]) => holdsSwitch(asObject(request)[key], value));
}
