import { createRequire } from 'node:module';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readTraces } from '../../../scripts/loop-figures/traces';
import { cut, dice, prose, said, thought, verdictOf } from '../../testing/guards';
import repetitionBundle from './loops/repetition?modulePath';
import reasoningLoop from './reasoning-loop';
import guardBundle from './reasoning-loop?modulePath';

// Unbundled, each imported name is a getter, which makes millions of characters several times slower.
const load = createRequire(import.meta.url);

const judge = (text, sizes = [7]) => verdictOf(reasoningLoop, cut(text, sizes).map(thought));
const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n + 1)).join('\n');
const roll = dice(5);
const hex = (length) => Array.from({ length }, () => roll(16).toString(16)).join('');

const musing = lines(6, (n) => `Wait, maybe ${prose(60, 10 + n)}`);
const worries = Array.from({ length: 12 }, (_, n) => prose(60, 100 + n));
const LOOPS = {
  'one character': ['!!!!'.repeat(2000), 'cycle'],
  'one letter': ['あ'.repeat(3000), 'cycle'],
  'an emoji': ['🤔'.repeat(2000), 'cycle'],
  'blank lines': ['\n'.repeat(3000), 'cycle'],
  'a sentence': ['Let me recheck that. '.repeat(60), 'cycle'],
  'a Chinese sentence': ['等等，让我再检查一下这个答案是否正确。'.repeat(80), 'cycle'],
  'a Thai sentence': ['ขอตรวจสอบคำตอบอีกครั้งหนึ่ง'.repeat(80), 'cycle'],
  'a long passage': [prose(900, 2).repeat(3), 'cycle'],
  'a passage with numbers that stay': [lines(30, (n) => `${n} squared is ${n * n}.`).repeat(8), 'cycle'],
  'second thoughts, before their second round is over': [musing + musing.slice(0, -100), 'second_thoughts'],
  'a counter': [lines(150, (n) => `Attempt ${n}: that fails, so I try again.`), 'counter'],
  'a countdown': [lines(200, (n) => `${500 - n} left, so check again.`), 'counter'],
  'two counters': [lines(150, (n) => `Step ${n} fails; go to step ${n + 1}, line ${n + 700}.`), 'counter'],
  'a counter over three sentences': [
    lines(300, (n) => `${n}. ${['Look left.', 'Look right.', 'Think it over.'][n % 3]}`),
    'counter',
  ],
  'a counter in Japanese': [lines(300, (n) => `手順${n}：もう一度確認しましょう。`).replaceAll('\n', ''), 'counter'],
  'the same worries in any order': [lines(200, () => worries[roll(12)]), expect.any(String)],
  'the same words about ever new numbers': [
    lines(600, () => `It could also be ${roll(9999)}, but that fails as well.`),
    'stale',
  ],
};

const code = lines(60, (n) => `  const ${hex(6)} = await store.read('${hex(4)}', { retries: ${n % 4} });`);
const draft = prose(500, 3);
const HONEST = {
  'long prose': prose(50_000),
  'a table of numbers': lines(2000, (n) => `| ${n} | ${roll(1000)} | ${roll(100)}.${roll(100)} | ok |`),
  'a table that only counts': lines(500, (n) => `| ${n} | item ${n} | yes |`),
  'a truth table': lines(256, (n) => [...(n - 1).toString(2).padStart(8, '0')].join(' ')),
  'a matrix of small numbers': lines(200, () => Array.from({ length: 30 }, () => roll(3)).join(' ')),
  'a matrix of zeros': lines(64, () => '0, '.repeat(16)),
  'comma-separated rows': lines(1000, (n) => `${n},user${n},${roll(90)},active`),
  'code, written out twice': `${code}\nThat looks right. Once more in full:\n${code}\nDone.`,
  'code, revised four times': lines(4, (n) => `${prose(20, n)}${code.replace('retries: 2', `retries: ${10 * n}`)}`),
  'numbered declarations': lines(300, (n) => `export const value${n} = compute(${n});`),
  'a draft, then its fair copy': `${draft}Let me copy that out.\n${draft}`,
  'hash test vectors': lines(400, (n) => `Len = ${8 * n}\nMsg = ${hex(32)}\nMD = ${hex(64)}`),
  'padding in a test vector': `key = ${'ff '.repeat(512)}\nmessage = ${'a'.repeat(1000)}`,
  assertions: lines(400, (n) => `assert.equal(square(${n}), ${n * n});`),
  'a search through cases': lines(
    300,
    (n) => `For n = ${n}, n^2 + 1 = ${n * n + 1}, which leaves ${(n * n + 1) % 97}. No.`,
  ),
  'a short count': lines(60, (n) => `Checking ${n}: not a divisor, so go on.`),
  'a sentence said ten times': `${'That cannot be right, since the sum is odd. '.repeat(10)}${prose(300)}`,
};

test.each(Object.entries(LOOPS))('fires on %s, and keeps what came before', (_, [loop, rule]) => {
  const before = prose(400);
  const verdict = judge(before + loop);
  expect(verdict).toMatchObject({ rule, remedy: { type: 'close_reasoning' } });
  expect(verdict.remedy.useful).toBeGreaterThan(before.length - 400);
  expect(verdict.remedy.useful).toBeLessThan(before.length + loop.length * 0.55);
});

test.each(Object.entries(HONEST))('stays quiet on %s', (_, text) => {
  expect(judge(text, [500])).toBeUndefined();
});

test('keeps one round of a cycle, and cuts at the end of a sentence', () => {
  const [before, round] = [prose(400), prose(150, 2)];
  const text = before + round.repeat(5);
  const { useful } = judge(text).remedy;
  expect(Math.abs(useful - (before + round).length)).toBeLessThan(200);
  expect(text.slice(0, useful)).toMatch(/(\. |\n)$/);
});

test('never cuts inside a character', () => {
  for (const before of ['', 'a', `${'🙂x🙃'.repeat(200)}y`]) {
    const text = before + '🤔'.repeat(2000);
    expect(text.slice(0, judge(text).remedy.useful)).not.toMatch(/[\ud800-\udbff]$/);
  }
});

test('finds a loop that starts after 50,000 words', () => {
  expect(judge(prose(50_000) + 'Let me recheck that. '.repeat(60), [500])?.rule).toBe('cycle');
});

test('reads think tags as reasoning, and leaves the answer alone', () => {
  const loop = 'Let me recheck that. '.repeat(300);
  expect(verdictOf(reasoningLoop, cut(`<think>${loop}`, [3]).map(said))?.rule).toBe('cycle');
  expect(verdictOf(reasoningLoop, [said(loop)])).toBeUndefined();
});

test('gives the same verdict however frames cut the text', () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });
  const property = fc.property(fc.constantFrom(...Object.values(LOOPS)), sizes, ([loop], pieces) => {
    const text = prose(100) + loop;
    const { rule, evidence, remedy } = judge(text, [text.length]);
    expect(judge(text, pieces)).toMatchObject({ rule, evidence, remedy });
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('holds no more memory after three million characters', () => {
  const meter = new (load(repetitionBundle).RepetitionMeter)();
  const usedAfter = (seeds) => {
    for (const seed of seeds) for (const piece of cut(prose(60_000, seed), [999])) meter.read(piece);
    globalThis.gc();
    return process.memoryUsage().heapUsed;
  };
  const early = usedAfter([1]);
  expect(usedAfter([2, 3, 4, 5, 6, 7, 8, 9, 10, 11]) - early).toBeLessThan(1_000_000);
});

describe.skipIf(!process.env.TEST_DATA_DIR)('on real traces', () => {
  test('catches 289 of 300 loops, and fires on 18 of 1,887 finished traces', { timeout: 120_000 }, () => {
    const fired = { loop: 0, finished: 0, unfinished: 0 };
    for (const { label, text } of readTraces(join(process.env.TEST_DATA_DIR, 'reasoning'))) {
      const watcher = load(guardBundle).watch();
      if (cut(text, [4096]).some((piece) => watcher(thought(piece)))) fired[label]++;
    }
    expect(fired).toEqual({ loop: 289, finished: 18, unfinished: 1 });
  });
});
