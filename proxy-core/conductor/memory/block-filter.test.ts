import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ChatDecoder } from '../../protocols/chat/decode';
import { parseObject } from '../../protocols/json';
import { readSseData } from '../../protocols/sse';
import { DONE, delta, finish, toolCall, usageFrame } from '../../testing/chat-frames';
import { textOf } from '../chunks';
import { readBlock } from './block';
import { BlockFilter } from './block-filter';
import { BlockScanner } from './block-scanner';

const block = (body) => `<tandem_memory op="add">\ntitle: T\n\n${body}\n</tandem_memory>`;
const ofLength = (length) => block('x'.repeat(length - block('').length));

function frameOf(sse) {
  const bytes = Buffer.from(sse);
  const payload = parseObject(readSseData(bytes) ?? '');
  return { bytes, payload, done: sse === DONE, events: payload ? new ChatDecoder().frame(payload) : [] };
}

/** Accepts every block that does not say "refuse". */
function run(frames) {
  const taken = [];
  const filter = new BlockFilter(new BlockScanner((found) => !found.includes('refuse') && taken.push(found) > 0));
  const out = [...frames.flatMap((sse) => filter.pass(frameOf(sse))), ...filter.flush()];
  const reread = out.map(({ bytes }) => frameOf(bytes.toString()));
  expect(reread.map(({ events }) => events)).toEqual(out.map(({ events }) => events));
  return { taken, out, text: reread.map((frame) => textOf(frame)).join('') };
}

function streamOf(text, cuts, endsWithText) {
  const edges = [0, ...cuts.map((cut) => cut % (text.length + 1)).sort((a, b) => a - b), text.length];
  const pieces = edges.slice(1).map((end, at) => text.slice(edges[at], end));
  const last = endsWithText ? delta({ content: pieces.pop() }, 'stop') : finish('stop');
  return [...pieces.map((content) => delta({ content })), last, usageFrame(5, 5), DONE];
}

const cuts = fc.array(fc.nat(), { maxLength: 60 });

test('accepted blocks vanish and all else arrives, wherever the frames split', () => {
  const part = fc.oneof(
    fc
      .constantFrom('Done. ', 'a < b', '<tandem', '<', '\n', '日本語 🙂', '</tandem_memory> ')
      .map((text) => [text, true]),
    fc
      .constantFrom(block('refuse'), ofLength(2001), `\n\`\`\`\n${block('example')}\n\`\`\`\n`)
      .map((text) => [text, true]),
    fc.constantFrom(block('a < b'), block('`code`'), ofLength(2000)).map((text) => [text, false]),
  );
  const unclosed = fc.constantFrom('', '<tandem_mem', '<tandem_memory op="add">\ntitle: cut off');
  const property = fc.property(fc.array(part), unclosed, cuts, fc.boolean(), (parts, tail, at, endsWithText) => {
    const textsOf = (stays) => parts.filter((one) => one[1] === stays).map(([text]) => text);
    const { taken, text, out } = run(streamOf(parts.map(([one]) => one).join('') + tail, at, endsWithText));
    expect(taken).toEqual(textsOf(false));
    expect(text).toBe(textsOf(true).join('') + tail);
    expect(out.slice(-3).map(({ events, done }) => done || events.at(-1)?.type)).toEqual(['finish', 'usage', true]);
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
});

test('on any soup of tags, the cuts change nothing and no character is lost', () => {
  const words = [
    '<tandem_memory',
    '>',
    '</tandem_memory>',
    '<',
    '`',
    '```',
    '\n',
    '<think>',
    '</think>',
    'refuse',
    'x'.repeat(900),
  ];
  const soup = fc.array(fc.constantFrom(...words), { maxLength: 40, size: 'max' }).map((parts) => parts.join(''));
  const property = fc.property(soup, cuts, (whole, at) => {
    const { taken, text } = run(streamOf(whole, at, false));
    expect(run(streamOf(whole, [], true))).toMatchObject({ taken, text });
    expect(text.length + taken.join('').length).toBe(whole.length);
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
});

test('an answer without a block keeps its bytes', () => {
  const frames = [
    ': ping\n\n',
    delta({ reasoning: block('draft') }),
    delta({ content: 'if (a <b) <td>' }),
    finish('stop'),
    DONE,
  ];
  expect(run(frames).out.map(({ bytes }) => bytes.toString())).toEqual(frames);
});

test.each([
  ['reasoning', `<think>${block('draft')}</think>`],
  ['inline code', 'Write `<tandem_memory>` and `</tandem_memory>`. '],
  ['a block that was never closed', '<tandem_memory op="add"> oops '],
])('%s stays text, and a block after it is still taken', (_, before) => {
  expect(run([...(before + block('real'))].map((content) => delta({ content })))).toMatchObject({
    text: before,
    taken: [block('real')],
  });
});

test('held text comes before a tool call, and an unclosed block is held for 2,000 characters at most', () => {
  const { out } = run([delta({ content: 'x <tandem_' }), toolCall(0, 'a', 'ls', '{}')]);
  expect(out.map(({ events }) => events[0])).toMatchObject([{ text: 'x ' }, { text: '<tandem_' }, { name: 'ls' }]);
  const scanner = new BlockScanner(() => true);
  expect(scanner.push('<tandem_memory>'.padEnd(1999))).toBe('');
  expect(scanner.push('!')).toHaveLength(2000);
});

test.each([
  '<tandem_memory op="add" scope="user" kind="program_state">\ntitle: T\ntags: a, b\n\nid: 7\n</tandem_memory>',
  "<tandem_memory scope=User kind='Program state'>Title: T\r\nTags: [a,b]\r\n\r\nid: 7</tandem_memory>",
])('a block is read as models write it: %j', (text) => {
  const said = { op: 'add', scope: 'user', kind: 'program_state', title: 'T', tags: ['a', 'b'], body: 'id: 7' };
  expect(readBlock(text)).toEqual(said);
});
