import { expect, test } from 'vitest';
import { requestId } from './request-id';

test('ids are distinct version 7 UUIDs that begin with their time', () => {
  const ids = new Set(Array.from({ length: 300 }, () => requestId(0x019b_7c0f_e1a5)));
  expect(ids.size).toBe(300);
  for (const id of ids) expect(id).toMatch(/^019b7c0f-e1a5-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/);
});
