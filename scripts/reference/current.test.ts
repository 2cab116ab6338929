import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cliPage } from './cli-page';
import { configJsonSchema } from './config-schema';
import { openApiDocument } from './openapi';
import { variablesPage } from './variables-page';

const STALE = 'Run `npm run docs`';

test.each([
  ['config.schema.json', configJsonSchema],
  ['docs/reference/openapi.json', openApiDocument],
])('%s is current', (file, generate) => {
  expect(JSON.parse(readFileSync(file, 'utf8')), STALE).toEqual(generate());
});

test.each([
  ['docs/reference/variables.md', variablesPage, 'TANDEM_BACKEND_<ID>_URL'],
  ['docs/reference/cli.md', cliPage, '## secrets init'],
])('%s is current, and describes each entry', (file, generate, entry) => {
  const unpadded = (page) => page.replace(/\s|-{3,}/g, '');
  expect(unpadded(readFileSync(file, 'utf8')), STALE).toBe(unpadded(generate()));
  expect(generate()).toContain(entry);
  expect(generate()).not.toContain('undefined');
});
