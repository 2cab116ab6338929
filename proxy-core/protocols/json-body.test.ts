import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isObject } from './json';
import { JsonBody } from './json-body';

/** In pieces, cut at the given places. */
function cut(bytes, places) {
  const edges = [0, ...places.map((place) => place % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return edges.slice(1).map((end, index) => bytes.subarray(edges[index], end));
}
const cuts = fc.array(fc.nat(), { maxLength: 30 });

const spliced = (text, changes) => JsonBody.parse(Buffer.from(text)).splice(changes).toString();

function isAccepted(bytes) {
  try {
    return Boolean(JsonBody.parse(bytes));
  } catch (error) {
    expect(error.failure.code).toBe('invalid_json');
    return false;
  }
}

function isJsonObject(bytes) {
  try {
    return isObject(JSON.parse(bytes.toString()));
  } catch {
    return false;
  }
}

const objects = fc.dictionary(
  fc.oneof(fc.constant('model'), fc.string({ unit: 'binary' })),
  fc.jsonValue({ stringUnit: 'binary' }),
);
const texts = fc
  .tuple(objects, fc.constantFrom(0, 1, '\t'))
  .map(([value, indent]) => JSON.stringify(value, null, indent));

test('changes only the members that it is given', () => {
  const text = '{ "seed": 1234567890123456789, "model" : "b/m", "x": {"model": "inner"}, "t": 1.0e0 }\n';
  expect(spliced(text, { model: '"m"', extra: 'true' })).toBe(
    '{ "seed": 1234567890123456789, "model" : "m", "x": {"model": "inner"}, "t": 1.0e0,"extra":true }\n',
  );
  expect(spliced(' {} ', { a: '1', b: '2' })).toBe(' {"a":1,"b":2} ');
});

test('leaves no spelling of the model that a backend could read instead', () => {
  const text = '{"model":"a","mod\\u0065l":"b","MODEL":"c"}';
  expect(JsonBody.parse(Buffer.from(text)).value('model')).toBe('b');
  expect(spliced(text, { model: '"m"' })).toBe('{"model":"m","mod\\u0065l":"m","MODEL":"m"}');
});

test('reads and splices as parsing and assigning would, wherever the pieces were cut', () => {
  const agrees = fc.property(texts, fc.constantFrom('', '\ufeff'), cuts, (text, mark, places) => {
    const body = JsonBody.parse(cut(Buffer.from(mark + text), places));
    const parsed = JSON.parse(text);
    expect(String(body.bytes)).toBe(text);
    expect(JSON.parse(body.splice({ model: '"m"' }))).toEqual({ ...parsed, model: 'm' });
    for (const [key, value] of Object.entries(parsed)) {
      expect(body.value(key)).toEqual(value);
      const items = [...body.items(key)].map((parts) => JSON.parse(Buffer.concat(parts)));
      expect(items).toEqual(Array.isArray(value) ? value : []);
    }
  });
  fc.assert(agrees, { seed: 1, numRuns: 300 });
});

test('finds a text wherever the pieces were cut', () => {
  const bytes = Buffer.from('{"k":"a › b"}');
  const finds = fc.property(cuts, (places) => {
    const body = JsonBody.parse(cut(bytes, places));
    expect(['› ', '{"', '"}', '›b'].map((text) => body.includes(text))).toEqual([true, true, true, false]);
  });
  fc.assert(finds, { seed: 1, numRuns: 200 });
});

test('accepts exactly what JSON.parse accepts', () => {
  const anyByte = fc.oneof(fc.constantFrom(...Buffer.from('"\\{}[],:0-.eu \n\t')), fc.integer({ min: 0, max: 255 }));
  const damage = fc.array(fc.tuple(fc.nat(), fc.option(anyByte), fc.boolean()), { maxLength: 2 });
  const agrees = fc.property(texts, damage, cuts, (text, edits, places) => {
    const bytes = [...Buffer.from(text)];
    for (const [at, byte, replace] of edits)
      bytes.splice(at % (bytes.length + 1), Number(replace), ...(byte === null ? [] : [byte]));
    expect(isAccepted(cut(Buffer.from(bytes), places))).toBe(isJsonObject(Buffer.from(bytes)));
  });
  fc.assert(agrees, { seed: 1, numRuns: 1200 });
});

test('judges every byte at every place in a string and its escapes as JSON.parse does', () => {
  const escapes = ['', '\\', '\\\\', '\\u', '\\u0', '\\u00', '\\u00a'];
  // At both bytes of a pair, and on both sides of a block's edge.
  const starts = ['', 'a', 'é'.repeat(7), 'x'.repeat(15)].flatMap((text) => escapes.map((begun) => text + begun));
  for (let byte = 0; byte < 256; byte++) {
    for (const before of starts) {
      const after = Buffer.from(`bbbb${'x'.repeat(32)}"}`);
      const bytes = Buffer.concat([Buffer.from(`{"k":"${before}`), Buffer.of(byte), after]);
      expect(isAccepted(bytes), `${byte}`).toBe(isJsonObject(bytes));
    }
  }
});

test('judges every short run of the signs of a number as JSON.parse does', () => {
  const signs = ['', ...'-+.e01'];
  const runs = [1, 2, 3].reduce((all) => all.flatMap((run) => signs.map((sign) => run + sign)), signs);
  const bodies = runs.map((run) => Buffer.from(`{"k":${run}}`));
  expect(bodies.filter(isAccepted).map(String)).toEqual(bodies.filter(isJsonObject).map(String));
});

test.each([
  ['', /empty/],
  ['12', /must be a JSON object/],
  ['[1]', /must be a JSON object/],
  ['{"a":1,}', /not valid JSON: .*position 7/],
  ['{"a":"b', /unexpected end at position 7/],
  [`{${'"model":0,'.repeat(1000)}"a":0}`, /more than 1000 fields/],
  [`{"a":[${'{},'.repeat(2_000_000)}0]}`, /more than 2000000 values/],
  [`{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`, /nested more than 512/],
])('names the cause of a refusal %#', (text, cause) => {
  expect(() => JsonBody.parse(Buffer.from(text))).toThrow(cause);
});

test.each(['{"a": private words}', 'private words', '{"long enough to be cut at the start": private words}'])(
  'never quotes the body %#',
  (text) => expect(() => JsonBody.parse(Buffer.from(text))).toThrow(/^(?!.*private).*not valid JSON/),
);

test('a body that came a byte at a time is the same, and goes on in few parts', () => {
  const text = JSON.stringify({ text: 'naïve '.repeat(2000), model: 'a', list: [1, 'é'] });
  const body = JsonBody.parse([...Buffer.from(text)].map((byte) => Buffer.of(byte)));
  const parts = body.splicedParts({ model: '"m"' });
  expect(String(Buffer.concat(parts))).toBe(text.replace('"a"', '"m"'));
  expect(body.value('list')).toEqual([1, 'é']);
  expect(parts.length).toBeLessThan(400);
});

test('a long item of an array is no blob, since the key before it is not its own', () => {
  const long = 'a'.repeat(70_000);
  const body = JsonBody.parse(Buffer.from(JSON.stringify({ input: [{ data: long }, long] })));
  expect(JSON.parse(body.abridged('input', ['data'], () => 'mark'))).toEqual({ input: [{ data: 'mark' }, long] });
});

test('a long string with an escape is no blob, wherever the pieces were cut', () => {
  const request = { input: [{ data: `${'a'.repeat(70_000)}\n` }] };
  const body = JsonBody.parse(cut(Buffer.from(JSON.stringify(request)), [100, 65_536]));
  expect(body.hasBlobs).toBe(false);
  expect(JSON.parse(body.abridged('input', ['data'], () => 'mark'))).toEqual(request);
});
