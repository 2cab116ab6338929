import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { monitorSchema } from '../../contract/conductor';
import { tempFolder } from '../../testing/test-proxy';
import { DocumentConflict, VersionedDocument } from './document';

function start() {
  const folder = tempFolder();
  const reopen = () => new VersionedDocument(folder, 'monitor', monitorSchema);
  return { folder, reopen, document: reopen(), file: join(folder, 'dash-monitor.json') };
}

test('versions outlive a restart, in files of ours alone', () => {
  const { folder, reopen, document } = start();
  writeFileSync(join(folder, 'monitor.json'), 'theirs');
  expect(document.view()).toMatchObject({ version: 1, problem: null });
  expect(readdirSync(folder)).toEqual(['monitor.json']);

  document.save({ ask_again: 'on' }, { note: 'Try it', base_version: 1 }, 'window');
  expect(reopen().versions()).toMatchObject([
    { version: 2, note: 'Try it', actor: 'window', value: { ask_again: 'on' } },
    { version: 1, value: { ask_again: 'shadow' } },
  ]);
  expect(readdirSync(folder)).toEqual(['dash-history', 'dash-monitor.json', 'monitor.json']);
  expect(readFileSync(join(folder, 'monitor.json'), 'utf8')).toBe('theirs');
});

test('an edit by hand, as editors save it, is a version that a stale save cannot overwrite', () => {
  const { document, file } = start();
  writeFileSync(file, '\uFEFF{\r\n  // Fewer\r\n  "limits": { "nudges": 1, },\r\n}\r\n');
  expect(() => document.save({}, { note: 'Stale', base_version: 1 }, 'window')).toThrow(DocumentConflict);
  expect(document.current).toMatchObject({ version: 2, value: { limits: { nudges: 1, regenerates: 2 } } });
});

test.each([
  ['{\n"ask_again": "on"\n"limits": {}}', 'CommaExpected on line 3'],
  ['{"limits":{"nudges":"two"}}', 'limits.nudges'],
  ['{"ask_agian":"on"}', 'ask_agian'],
  ['', 'ValueExpected'],
])('a broken file is named and loses nothing: %j', (text, cause) => {
  const { folder, reopen, document, file } = start();
  document.save({ ask_again: 'on' }, { note: 'Good' }, 'window');
  writeFileSync(file, text);

  const restarted = reopen();
  expect(restarted.view()).toMatchObject({ version: 2, value: { ask_again: 'on' } });
  expect(restarted.view().problem).toContain(file);
  expect(restarted.view().problem).toContain(cause);
  expect(readFileSync(file, 'utf8')).toBe(text);

  expect(restarted.save({}, { note: 'Anew' }, 'window')).toMatchObject({ version: 3, problem: null });
  const kept = readdirSync(folder).find((name) => name.includes('broken'));
  expect(readFileSync(join(folder, kept), 'utf8')).toBe(text);
});

test('a damaged version is passed over and never overwritten', () => {
  const { folder, reopen, document } = start();
  document.save({ ask_again: 'on' }, { note: 'Good' }, 'window');
  const damaged = join(folder, 'dash-history', 'dash-monitor.2.json');
  writeFileSync(damaged, '{"vers');
  expect(reopen().view()).toMatchObject({ version: 3, value: { ask_again: 'on' } });
  expect(readFileSync(damaged, 'utf8')).toBe('{"vers');
});
