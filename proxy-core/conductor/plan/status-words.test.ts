import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NARRATED, statusLine, statusText, withoutStatusLines } from './status-words';

const stripped = (reasoning_content) =>
  withoutStatusLines({ role: 'assistant', reasoning_content }, true).reasoning_content;

test('any line, put anywhere, comes out again without a trace', () => {
  const topic = fc.constantFrom('class', 'package', 'memory', 'repair', 'give_up');
  const detail = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 300 }).map((text) => `x${text}`);
  const prose = fc.stringMatching(/^[a-z \n*›]{0,20}$/);
  const property = fc.property(prose, topic, detail, fc.boolean(), prose, (before, name, about, bold, after) => {
    const line = statusLine(statusText(name, about), bold);
    expect(statusText(name, about).length).toBeLessThanOrEqual(200);
    expect(stripped(before + line + line + after)).toBe(before + after);
    expect(stripped((line + line).trim())).toBe('');
  });
  fc.assert(property, { seed: 24, numRuns: 200 });
});

test('only known and narrated lines go, from every field that can hold them', () => {
  expect(stripped(`\n› Off we go${NARRATED}\n\nHm.\n› A quotation\n\n`)).toBe('Hm.\n› A quotation\n\n');
  const line = statusLine(statusText('repair'), false);
  const inParts = {
    role: 'assistant',
    reasoning: line,
    content: [{ type: 'text', text: `${line}Hi` }],
  };
  expect(withoutStatusLines(inParts, false)).toEqual({ role: 'assistant', content: [{ type: 'text', text: 'Hi' }] });
});
