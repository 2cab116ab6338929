import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { KIND_INFOS } from '../backends/kinds';
import { configJsonSchema, variablesPage } from './reference';

const STALE = 'Run `npm run docs`';

test('config.schema.json is current', () => {
  const committed = JSON.parse(readFileSync('config.schema.json', 'utf8'));
  expect(committed, STALE).toEqual(configJsonSchema(KIND_INFOS.map((kind) => kind.id)));
});

test('the table of variables is current, and describes each one', () => {
  const unpadded = (page) => page.replace(/\s|-{3,}/g, '');
  expect(unpadded(readFileSync('docs/reference/variables.md', 'utf8')), STALE).toBe(unpadded(variablesPage()));
  expect(variablesPage()).not.toContain('undefined');
});
