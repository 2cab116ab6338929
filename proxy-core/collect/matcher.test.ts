import { afterEach, describe, expect, test, vi } from 'vitest';
import { Matcher } from './matcher';

const own = (number) => `px-${String(number).padStart(33, '0')}`;
const seen = (fields = {}) => ({ tag: undefined, prompt_tokens: 10, completion_tokens: 2, endedMs: 2999, ...fields });

afterEach(() => vi.useRealTimers());

describe.each(['attempts', 'reports'])('with the %s first', (first) => {
  function kinds(attempts, reports, meanwhile = () => {}) {
    const matcher = new Matcher();
    const turns = [() => matcher.add(attempts, []), () => matcher.add([], reports)];
    const [early, late] = first === 'attempts' ? turns : turns.reverse();
    early();
    meanwhile();
    return late().map(({ kind }) => kind);
  }

  test.each([
    [
      'our id, whatever else differs',
      [seen({ tag: own(1) })],
      [seen({ tag: own(1), prompt_tokens: null, endedMs: 9e6 })],
      ['exact'],
    ],
    [
      'an id that is reported twice',
      [seen({ tag: own(1) })],
      [seen({ tag: own(1) }), seen({ tag: own(1) })],
      ['exact'],
    ],
    ['equal counts 3 s apart', [seen()], [seen({ tag: 'its-own', endedMs: 5999 })], ['approximate']],
    ['a report without an id', [seen({ tag: own(1) })], [seen()], ['approximate']],
    ['equal counts further apart', [seen()], [seen({ endedMs: 6000 })], []],
    ['other counts', [seen()], [seen({ completion_tokens: 3 })], []],
    ['unknown counts', [seen({ prompt_tokens: null })], [seen({ prompt_tokens: null })], []],
    ['two rows that fit', [seen(), seen({ endedMs: 3001 })], [seen()], []],
    ['two reports that fit', [seen()], [seen(), seen({ endedMs: 3001 })], []],
    ["a stranger's request", [seen({ tag: own(1) })], [seen({ tag: 'its-own' })], []],
    ["another attempt's report", [seen()], [seen({ tag: own(2) })], []],
  ])('%s', (_, attempts, reports, expected) => {
    expect(kinds(attempts, reports)).toEqual(expected);
  });

  test.each([
    [599_000, ['exact']],
    [600_000, []],
  ])('after %i ms', (ms, expected) => {
    vi.useFakeTimers();
    expect(kinds([seen({ tag: own(1) })], [seen({ tag: own(1) })], () => vi.advanceTimersByTime(ms))).toEqual(expected);
  });
});

test('only the newest 10,000 wait', () => {
  const matcher = new Matcher();
  matcher.add(
    [],
    Array.from({ length: 10_001 }, (_, number) => seen({ tag: own(number) })),
  );
  expect(matcher.add([seen({ tag: own(0) }), seen({ tag: own(1) })], [])).toMatchObject([{ report: { tag: own(1) } }]);
});
