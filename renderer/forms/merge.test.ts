import { expect, test } from 'vitest';
import { compareEdits, same } from './merge';

test('fields are sorted by who changed them', () => {
  const base = { untouched: 0, mine: 0, theirs: 0, agreed: 0, disputed: 0 };
  const typed = { ...base, mine: 1, agreed: 1, disputed: 1 };
  const saved = { ...base, theirs: 2, agreed: 1, disputed: 2 };
  expect(compareEdits(base, typed, saved)).toEqual({
    edited: ['mine', 'disputed'],
    clashing: ['disputed'],
    incoming: ['theirs', 'agreed'],
  });
});

test('the order of a list counts, that of an object does not, and a typing mistake is not a blank', () => {
  expect(same(['a', 'b'], ['b', 'a'])).toBe(false);
  expect(same({ usd: 1, period: 'day' }, { period: 'day', usd: 1 })).toBe(true);
  expect(same({ input: Number.NaN }, { input: null })).toBe(false);
  expect(same([], null)).toBe(false);
});
