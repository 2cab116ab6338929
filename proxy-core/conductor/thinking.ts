import type { Target } from '../backends/target';
import { asObject, isObject, type JsonObject } from '../protocols/json';

export function thinkingOff({ kind, model }: Target, hasTools: boolean): JsonObject {
  return kind.dialect.effortFields({ effort: 'off', model, hasTools });
}

/** Open models whose chat templates have no switch. */
const ALWAYS_THINKS = /gpt-oss|deepseek-r1|qwq|magistral|minimax-m2|thinking|reasoning/i;

/** Some models can at most be turned down, and spend output tokens on thinking all the same. */
export const stillThinks = (model: string, { reasoning_effort }: JsonObject): boolean =>
  ALWAYS_THINKS.test(model) || (reasoning_effort !== undefined && reasoning_effort !== 'none');

/** Whether a request holds any of the fields that switch thinking `off`. */
export function holdsSwitch(request: unknown, off: unknown): boolean {
  if (!isObject(off)) return request === off;
  return Object.entries(off).some(([key, value]) => holdsSwitch(asObject(request)[key], value));
}
