import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseExact, stringifyExact } from './exact-json';

test.each([
  '{"id":1234567890123456789}',
  '[9007199254740991,9007199254740992,9007199254740993,-9223372036854775808,0.1234567890123456]',
  '{"1234567890123456789":"1234567890123456789","a":["\\\\",18446744073709551615,"\\":1234567890123456789"]}',
  '{"__proto__":[1234567890123456789],"text":"[1234567890123456789, 1]"}',
])('%s comes back as it was', (json) => {
  expect(stringifyExact(parseExact(json))).toBe(json);
});

test('marking makes no broken document valid', () => {
  for (const json of ['{"a":1,1234567890123456789:2}', '[01234567890123456789]']) {
    expect(() => parseExact(json)).toThrow(SyntaxError);
  }
});

test('any document keeps its integers, and its strings stay strings', () => {
  const text = fc.string({ unit: fc.constantFrom('"', '\\', ':', ',', '-', '~', 'é', '12345678901234567890') });
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      text.map((value) => JSON.stringify(value)),
      fc.bigInt(-(10n ** 30n), 10n ** 30n).map(String),
      fc.array(tie('json'), { maxLength: 4 }).map((items) => `[${items.join(',')}]`),
      tie('json').map((value) => `{"k":${value}}`),
    ),
  }));
  fc.assert(
    fc.property(json, (value) => stringifyExact(parseExact(value)) === value),
    { seed: 1, numRuns: 300 },
  );
});
