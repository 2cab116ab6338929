import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { buildProgram } from './program';
import { cliPage } from './reference';

test('docs/reference/cli.md is current, nested commands included', () => {
  const page = cliPage(buildProgram());
  expect(page).toContain('## secrets init\n');
  expect(readFileSync('docs/reference/cli.md', 'utf8'), 'Run `npm run docs`').toBe(page);
});
