import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSseData, SseSplitter } from './sse';

test('finds the same events wherever the reads are cut', () => {
  const line = fc.string({ unit: fc.constantFrom('a', '€', ' ', ':', '😀'), minLength: 1 });
  const event = fc
    .tuple(fc.array(line, { minLength: 1, maxLength: 3 }), fc.constantFrom('\n', '\r\n'))
    .map(([lines, ending]) => lines.join(ending) + ending + ending);
  const splitsRight = fc.property(fc.array(event), fc.integer({ min: 1, max: 9 }), (events, size) => {
    const bytes = Buffer.from(`${events.join('')}data: unfinished`);
    const splitter = new SseSplitter();
    const found = [];
    for (let at = 0; at < bytes.length; at += size) found.push(...splitter.push(bytes.subarray(at, at + size)));
    expect(found.map(String)).toEqual(events);
    expect(String(splitter.rest())).toBe('data: unfinished');
  });
  fc.assert(splitsRight, { seed: 1, numRuns: 300 });
});

test.each([
  ['data: {"a":1}\n\n', '{"a":1}'],
  ['data:{"a":1}\r\n\r\n', '{"a":1}'],
  ['event: x\ndata: {"a":\ndata: 1}\n\n', '{"a":\n1}'],
  ['\ufeffdata: [DONE]', '[DONE]'],
  ['error: {"code":500}\n\n', '{"error": {"code":500}}'],
  [': data: no\n\n', undefined],
])('reads the data of %j', (event, data) => {
  expect(readSseData(Buffer.from(event))).toBe(data);
});
