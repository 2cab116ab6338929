import { readFileSync } from 'node:fs';
import { completion, DONE, delta, finish } from '../../proxy-core/testing/chat-frames';
import { expect, expectAccessible, screenshots, test } from './fixtures';
import { answer, putFile, saveVersion } from './steps';

const BOX = [{ harness: 'on' }, { models: ['qwen3-8b'] }] as const;

test('without data, Memory and Deciders say what to do next', async ({ page, open }) => {
  await open('/conductor/memory');
  await expect(page.getByText('No notes yet')).toBeVisible();
  await screenshots(page, 'memory-empty');
  await page.getByRole('link', { name: 'Tuning' }).click();
  await page.getByRole('link', { name: 'Deciders' }).click();
  await expect(page.getByText('Laya has no decider')).toBeVisible();
  await screenshots(page, 'deciders-empty');
});

test('a model’s note arrives live, and a person accepts, edits and deletes it', async ({
  page,
  app,
  open,
  addBackend,
}) => {
  const engine = await addBackend(...BOX);
  const file = putFile(
    app.dataDir,
    'conductor/dash-memory/local/staging.md',
    '# Staging database\n\nIt listens on port 5544.',
  );
  putFile(app.dataDir, 'conductor/dash-memory/local/typo.md', '---\nkind: law\n---\nText');
  await open('/conductor/memory');
  await expect(page.getByText(/typo\.md.*The kinds are/)).toBeVisible();

  const content =
    'Sure.<tandem_memory kind="rule">\ntitle: Package manager\n\nInstall with <b>pnpm</b>.\n</tandem_memory>';
  engine.script = ({ body }) =>
    body.stream ? { steps: [delta({ content }), finish('stop'), DONE] } : { json: completion({}) };
  const request = { model: 'box/qwen3-8b', stream: true, messages: [{ role: 'user', content: 'Always use pnpm.' }] };
  await (await app.post('/v1/chat/completions', request, { 'x-session-id': 'ses_laptop' })).text();
  const note = page.getByRole('listitem', { name: 'Package manager' });
  await expect(note).toContainText('ProvisionalInstall with <b>pnpm</b>.');
  await expectAccessible(page);
  await screenshots(page, 'memory');
  await note.getByRole('button', { name: 'Accept' }).click();
  await expect(note).not.toContainText('Provisional');

  await page.getByRole('listitem', { name: 'Staging database' }).getByRole('button', { name: 'Edit' }).click();
  await page.getByLabel('Text').fill('It moved to port 6000.');
  await screenshots(page, 'memory-editor');
  await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
  await expect.poll(() => readFileSync(file, 'utf8')).toMatch(/title: Staging database\n.*port 6000/s);

  await note.getByRole('button', { name: 'Archive' }).click();
  await page.getByRole('radio', { name: 'Archived' }).click();
  await note.getByRole('button', { name: 'Delete' }).click();
  await answer(page, 'Delete');
  await expect(page.getByText('No such notes.')).toBeVisible();

  await open('/conductor/journal?session_key=ses_laptop');
  await expect(page.getByText(/The model saved a note/)).toBeVisible();
});

test('a person writes a note, and sets the writer and its caps', async ({ page, open, addBackend }) => {
  await addBackend(...BOX);
  await open('/conductor/memory');
  await page.getByRole('button', { name: 'New note' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Title').fill('Indent');
  await dialog.getByLabel('Text').fill('Use tabs.');
  await dialog.getByLabel('Holds for').selectOption('project');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog.getByText('Name the project')).toBeVisible();
  await dialog.getByLabel('Project folder').fill('/srv/app');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('listitem', { name: 'Indent' })).toContainText('Rule · in /srv/app');

  const row = page.getByRole('row', { name: /box/ });
  await expect(row).toContainText('Offset to Auto');
  await page.getByRole('radio', { name: 'On' }).click();
  await saveVersion(page, 'Trying it');
  await expect(row).toContainText('Onset to Auto');
  await row.click();
  await dialog.getByLabel('Runs a day').fill('5');
  await screenshots(page, 'memory-writer');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(row).toContainText('0 of 5');
});

test('the library is searched and read, and names a broken skill', async ({ page, app, open }) => {
  putFile(
    app.dataDir,
    'conductor/dash-skills/release/SKILL.md',
    '---\ndescription: Cut a release of the web app\n---\nTag, then <i>push</i>.',
  );
  putFile(app.dataDir, 'conductor/dash-skills/draft/SKILL.md', 'Nothing yet');
  await open('/conductor/tuning/library');
  await expect(page.getByText(/draft.SKILL\.md.*description/)).toBeVisible();
  await expect(page.getByRole('row')).toHaveCount(14);
  await expectAccessible(page);
  await screenshots(page, 'library');
  await page.getByLabel('Search as a model does').fill('releases');
  await expect(page.getByRole('row')).toHaveCount(2);
  await page.getByRole('button', { name: 'release' }).click();
  await expect(page.getByRole('dialog')).toContainText('Tag, then <i>push</i>.');
});

test('a backend’s model becomes the decider, and answers in the test box', async ({ page, open, addBackend }) => {
  const engine = await addBackend(...BOX);
  const top_logprobs = Object.entries({ yes: 0.9, no: 0.1 }).map(([token, p]) => ({ token, logprob: Math.log(p) }));
  const json = completion({ content: 'yes' });
  json.choices[0].logprobs = { content: [{ ...top_logprobs[0], top_logprobs }] };
  engine.script = { json };

  await open('/conductor/tuning/deciders');
  await page.getByLabel('Model or service').fill('qwen3-8b');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByText(/^Use backend:<id>/)).toBeVisible();
  await page.getByLabel('Model or service').fill('backend:box/qwen3-8b');
  await saveVersion(page, 'Trying it');
  await expect(page.getByText('Ready', { exact: true })).toBeVisible();
  await page.getByRole('button', { name: 'Ask' }).click();
  await expect(page.getByRole('status', { name: 'Answer' })).toContainText(/yesSureyes 90.*no 10/);
  await expectAccessible(page);
  await screenshots(page, 'deciders');
});
