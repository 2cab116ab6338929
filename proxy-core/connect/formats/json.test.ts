import fc from 'fast-check';
import { expect, test } from 'vitest';
import { json } from './json';

const name = fc.constantFrom('a', 'b', 'c', '// d');
const { table } = fc.letrec((tie) => ({
  table: fc.dictionary(name, tie('value'), { noNullPrototype: true }),
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(1, null, '/* e */', ', '),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('table'),
  ),
}));
const gap = fc.constantFrom('', '', ' ', '\n', '\n  ', '\r\n\t', ' // keep, me\n', '/* keep, me */');

/** The document's JSON with a gap after each token. */
function layOut(document, gaps) {
  let next = 0;
  return JSON.stringify(document).replace(
    /"[^"]*"|[^"]\w*(?<=\w)|[^"]/g,
    (token) => token + gaps[next++ % gaps.length],
  );
}

const layouts = fc.array(gap, { minLength: 1 });

test('any text can be patched to any document', () => {
  fc.assert(
    fc.property(table, table, layouts, (from, to, gaps) => {
      expect(json.parse(json.patch(layOut(from, gaps), to))).toEqual(to);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('adding a key and taking it away keeps every comment', () => {
  fc.assert(
    fc.property(table, table, layouts, (document, added, gaps) => {
      const text = layOut(document, gaps);
      const restored = json.patch(json.patch(text, { ...document, added }), document);
      expect(restored.replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a comment stays on its line', () => {
  expect(json.patch('{\n\t"a": 1 // one\n}', { a: 1, b: { c: 2 } })).toBe(
    '{\n\t"a": 1, // one\n\t"b": {\n\t\t"c": 2\n\t}\n}',
  );
  expect(json.patch('{\n  // first\n  "a": 1,\n  "b": 2 // two\n}', { b: 2 })).toBe(
    '{\n  // first\n  "b": 2 // two\n}',
  );
});

test('of a repeated key the last is changed, as it is the one that counts', () => {
  expect(json.patch('{"a": 1, "a": 2}', { a: 3 })).toBe('{"a": 1, "a": 3}');
});
