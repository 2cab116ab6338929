import { expect, test } from 'vitest';
import { parseNumber } from './parse-number';

test('a number is read as people write it, and a doubtful one is refused', () => {
  expect([' 12.5 ', '$20', '$ .5', ''].map((text) => parseNumber(text))).toEqual([12.5, 20, 0.5, null]);
  expect(['32,768', '1 000 000', '4096'].map((text) => parseNumber(text, true))).toEqual([32_768, 1_000_000, 4096]);
  for (const text of ['1,250', '$', '128k']) expect(parseNumber(text), text).toBeNaN();
  expect(parseNumber('4,5', true)).toBeNaN();
});
