import { Refusal } from '../failure';
import { isObject, type JsonObject } from '../json';
import { LargeInteger } from './exact-json';

// A request is checked as it is read: a schema would walk and copy a long history a second time.

export function malformed(message: string): Refusal {
  return new Refusal({ status: 400, code: 'invalid_request_error', message });
}

/** For a valid request that only a backend speaking its protocol can answer. */
export function untranslatable(what: string, why: string): Refusal {
  const message =
    `${what} cannot be translated to chat completions: ${why}. ` +
    'Send the request without it, or set `protocols` to `native` on a backend that speaks this API.';
  return new Refusal({ status: 400, code: 'untranslatable_request', message });
}

type Reader<Value> = (value: unknown, path: string) => Value;

function reader<Value>(expected: string, fits: (value: unknown) => value is Value): Reader<Value> {
  return (value, path) => {
    if (fits(value)) return value;
    throw malformed(value === undefined ? `\`${path}\` is required.` : `\`${path}\` must be ${expected}.`);
  };
}

export const objectAt = reader(
  'an object',
  (value): value is JsonObject => isObject(value) && !(value instanceof LargeInteger),
);
export const listAt = reader<unknown[]>('an array', Array.isArray);
export const stringAt = reader('a string', (value) => typeof value === 'string');
export const nameAt = reader('a name', (value): value is string => typeof value === 'string' && value !== '');
export const flagAt = reader('true or false', (value) => typeof value === 'boolean');
export const numberAt = reader('a number', (value) => typeof value === 'number' || value instanceof LargeInteger);
export const countAt = reader(
  'a whole number',
  (value): value is number => Number.isSafeInteger(value) && Number(value) >= 0,
);

/** Null counts as absent, as it does in both APIs. */
export function optional<Value>(read: Reader<Value>, value: unknown, path: string): Value | undefined {
  return value === undefined || value === null ? undefined : read(value, path);
}

export function eachObject(list: unknown, path: string, visit: (item: JsonObject, path: string) => void): void {
  listAt(list, path).forEach((item, index) => {
    const itemPath = `${path}[${index}]`;
    visit(objectAt(item, itemPath), itemPath);
  });
}

/** Both APIs take content as typed parts, or as a string that stands for one text part. */
export function eachPart(content: unknown, path: string, visit: (part: JsonObject, path: string) => void): void {
  if (typeof content === 'string') visit({ type: 'text', text: content }, path);
  else if (Array.isArray(content)) eachObject(content, path, visit);
  else throw malformed(`\`${path}\` must be a string or an array.`);
}
