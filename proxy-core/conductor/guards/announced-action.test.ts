import { expect, test } from 'vitest';
import { called, ended, said, verdictOf } from '../../testing/guards';
import announcedAction from './announced-action';

test.each([
  'Let me check the config file.',
  'The import is wrong. Now I’ll fix it in src/app.ts:',
  "Found it.\n\nOkay, next I'm going to run the tests...",
])('notices %j', (text) => {
  expect(verdictOf(announcedAction, [said(text), ended('stop')])?.remedy.type).toBe('continue');
  expect(verdictOf(announcedAction, [said(text), ...called('status', {}), ended('stop')])).toBeUndefined();
});

test.each([
  'Done. Let me know what to add.',
  "I'll run the tests once you confirm.",
  'Let me check the file. It has 12 lines, and all are fine.',
  'I will not delete it.',
  'Shall I run the tests?',
  "I'll be glad to help.",
])('passes %j', (text) => {
  expect(verdictOf(announcedAction, [said(text), ended('stop')])).toBeUndefined();
});
