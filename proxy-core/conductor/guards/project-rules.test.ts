import { expect, test } from 'vitest';
import { called, verdictOf } from '../../testing/guards';
import projectRules from './project-rules';

function ruleOf(given, system = 'Instructions from AGENTS.md') {
  const messages = [
    { role: 'system', content: system },
    { role: 'tool', content: 'src/app.ts\nsrc/data.ts\nsrc/http.ts\nsrc/http2.ts' },
  ];
  return verdictOf(projectRules, called('tool', given), { messages })?.rule;
}

test.each([
  [{ path: 'src/app2.ts', content: '' }, 'numbered_copy'],
  [{ path: 'src/app_v3.ts', content: '' }, 'numbered_copy'],
  [{ command: 'cp src/app.ts "src/app (1).ts"' }, 'numbered_copy'],
  [{ path: '/tmp/try.py', content: '' }, 'temporary_path'],
  [{ command: 'make > /tmp/log' }, 'temporary_path'],
  [{ path: 'big.ts', content: 'line\n'.repeat(401) }, 'long_file'],
  [{ path: 'big.ts', content: 'line\n'.repeat(400) }, undefined],
  [{ path: 'src/sha256.ts', content: '' }, undefined],
  [{ path: 'src/a1.ts', content: '' }, undefined],
  [{ path: 'src/http2.ts', content: '' }, undefined],
  [{ path: 'src/tmp/a.ts', content: '' }, undefined],
])('judges write %#', (given, rule) => {
  expect(ruleOf(given)).toBe(rule);
});

test('applies only to a project that has an AGENTS.md', () => {
  expect(ruleOf({ path: '/tmp/try.py', content: '' }, 'Be brief.')).toBeUndefined();
});

test('lets a project lie in the temporary folder', () => {
  expect(ruleOf({ path: '/tmp/app/a.ts', content: '' }, 'AGENTS.md\nWorking directory: /tmp/app')).toBeUndefined();
});
