import { completion, DONE, delta, finish, toolCall, usageFrame } from '../../proxy-core/testing/chat-frames';
import { expect, expectAccessible, screenshots, test } from './fixtures';
import { answer, downloadedBy, judge, putFile, saveVersion } from './steps';

const streamed = (frames, reason = 'stop') => ({
  steps: [delta({ role: 'assistant' }), ...frames, finish(reason), usageFrame(5200, 40), DONE],
});
const OK = streamed([delta({ content: 'Done.' })]);
const EMPTY = streamed([delta({ reasoning: 'I should list <b>src</b> first.' })]);
const LOOP = streamed([delta({ reasoning: 'Let me recheck that. '.repeat(300) }), delta({ content: '4' })]);
const SLOPPY = streamed([toolCall(0, 'a', 'ls', "{'dir':'src'}")], 'tool_calls');

const GUARDS_ONLY = { class: 'off', effort: 'off', packages: 'off', states: 'off', memory: 'off' };

async function setUp({ app, addBackend }, fields = {}, features: object = GUARDS_ONLY) {
  const engine = await addBackend({ harness: 'on', ...fields }, { models: ['qwen3-8b'] });
  await app.api('PUT', '/v1/config/backends/box/models/qwen3-8b', { price: { input: 0.3, output: 1.2 }, features });
  const tools = [{ type: 'function', function: { name: 'ls', parameters: { type: 'object' } } }];
  const request = {
    model: 'box/qwen3-8b',
    stream: true,
    tools,
    messages: [{ role: 'user', content: 'List the sources.' }],
  };
  const answers = [];
  engine.script = ({ body }) => (body.tools ? (answers.shift() ?? OK) : { json: completion({ content: 'debug' }) });
  return async (...next) => {
    answers.splice(0, answers.length, ...next);
    await (await app.post('/v1/chat/completions', request, { 'x-session-id': 'ses_laptop' })).text();
  };
}

test('without data, every tab says what to do next', async ({ page, open }) => {
  await open('/conductor');
  await expect(page.getByText('No backends', { exact: true })).toBeVisible();
  await screenshots(page, 'conductor-empty');
  await page.getByRole('link', { name: 'Journal', exact: true }).click();
  await expect(page.getByText('Nothing to report')).toBeVisible();
  await page.getByRole('link', { name: 'Compare' }).click();
  await expect(page.getByText('No verdicts to compare')).toBeVisible();
  await expectAccessible(page);
  await screenshots(page, 'conductor-compare-empty');
});

test('the journal is live, speaks plainly, and leads to the request and the session', async ({
  page,
  app,
  open,
  addBackend,
}) => {
  const turn = await setUp({ app, addBackend });
  await open('/conductor');
  await expect(page.getByText('Nothing to report')).toBeVisible();
  for (const answers of [[OK], [LOOP], [SLOPPY], [EMPTY, OK]]) await turn(...answers);
  const rescue = page.getByRole('row', { name: /Empty turn/ });
  await expect(rescue).toContainText(/Rescued.*Nudged the model to go on.*\$0\.001608.*5,200 in, 40 out/);
  await screenshots(page, 'conductor-overview');

  await page.getByRole('link', { name: 'Open the journal' }).click();
  await expect(page.getByRole('row', { name: /Reasoning loop/ })).toContainText('Would have closed the reasoning');
  await expectAccessible(page);
  await screenshots(page, 'conductor-journal');
  await page.getByLabel('Guard', { exact: true }).selectOption('empty-turn');
  await expect(page.getByRole('row')).toHaveCount(2);
  await expect(rescue.getByRole('link')).toHaveAttribute('href', /#\/requests\/\w+/);

  await rescue.getByText('Empty turn').click();
  const drawer = page.getByRole('dialog');
  await expect(drawer).toContainText('I should list <b>src</b> first.');
  await drawer.getByRole('radio', { name: 'Right' }).click();
  await expect.poll(async () => (await app.api('GET', '/v1/conductor/journal?label=right')).data.length).toBe(1);
  await screenshots(page, 'conductor-decision');
  await drawer.getByRole('link', { name: 'ses_laptop' }).click();
  await expect(page.getByRole('list', { name: 'Timeline' }).getByRole('listitem')).toHaveText([
    /nothing found/,
    /Reasoning loop/,
    /Broken tool arguments/,
    /Empty turn/,
  ]);
  await screenshots(page, 'conductor-timeline');
});

test('thirty labels promote the loop detector, and a click undoes it', async ({ page, app, open, addBackend }) => {
  const turn = await setUp({ app, addBackend });
  for (let count = 0; count < 30; count++) await turn(LOOP);
  await open('/conductor/compare');
  await page.getByRole('button', { name: 'Label 30 verdicts' }).click();
  const drawer = page.getByRole('dialog');
  await judge(page, 'wu');
  await expect(drawer).toContainText('The model wrote');
  await expectAccessible(page);
  await screenshots(page, 'conductor-labelling');
  await judge(page, `${'r'.repeat(28)}ww`);
  await expect(drawer).toContainText('Nothing left to label');
  await page.keyboard.press('Escape');

  const row = page.getByRole('row', { name: /Reasoning loop.*Shadow/ });
  await expect(row).toContainText('93.3% (28 of 30)78.7% to 98.2%');
  await row.getByRole('button', { name: 'Promote' }).click();
  await expect(row.getByRole('button', { name: 'Demote' })).toBeVisible();
  await turn(LOOP, OK);
  await expect(page.getByRole('row', { name: /1 of 1 rescued/ })).toBeVisible();
  await screenshots(page, 'conductor-compare');
  await row.getByRole('button', { name: 'Demote' }).click();
  await expect(row.getByRole('button', { name: 'Promote' })).toBeVisible();
});

test('settings are saved with a note and restored, and a broken file is named', async ({ page, app, open }) => {
  await open('/conductor/tuning');
  const risky = page.getByRole('radiogroup', { name: 'Risky action' });
  await risky.getByRole('radio', { name: 'On' }).click();
  await page.getByLabel('Nudges in a turn').fill('1');
  await expectAccessible(page);
  await screenshots(page, 'conductor-guards');
  await page.getByRole('link', { name: 'Classes' }).click();
  await answer(page, 'Cancel');
  await saveVersion(page, 'No pushes');
  await expect(page.getByRole('listitem', { name: 'Version 2' })).toContainText('limits.nudges: 2 → 1');
  await screenshots(page, 'conductor-versions');
  await page.getByRole('button', { name: 'Restore' }).click();
  await expect(risky.getByRole('radio', { name: 'Shadow' })).toBeChecked();

  putFile(app.dataDir, 'conductor/dash-profiles.json', '{"profiles": ');
  await page.getByRole('link', { name: 'Profiles' }).click();
  await page.reload();
  await expect(page.getByRole('alert')).toContainText('dash-profiles.json cannot be used');
  await page.getByRole('button', { name: 'New profile' }).click();
  await page.getByRole('dialog').getByLabel('Name').fill('careful');
  await page.keyboard.press('Enter');
  await page.getByRole('radiogroup', { name: 'Empty turns' }).getByRole('radio', { name: 'Off' }).click();
  await expectAccessible(page);
  await screenshots(page, 'conductor-profiles');
  await page.getByLabel('codex: When it offers tools').selectOption('careful');
  await saveVersion(page, 'Codex nudges itself');
  await expect(page.getByRole('alert')).toBeHidden();
  const { value } = await app.api('GET', '/v1/conductor/documents/profiles');
  expect([value.with_tools.codex, value.profiles.careful.groups]).toEqual(['careful', { e1: 'off' }]);
});

test('a cloud backend says what it may cost before the mode is set, and what it did cost', async ({
  page,
  app,
  open,
  addBackend,
}) => {
  const turn = await setUp({ app, addBackend }, { kind: 'openai', key: 'sk-test', harness: 'off' });
  await open('/backends/box/conductor');
  await page.getByRole('radio', { name: 'Shadow' }).click();
  await expect(page.getByRole('alertdialog')).toContainText('charges for every request');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('radio', { name: 'Off' })).toBeChecked();
  await page.getByRole('radio', { name: 'On' }).click();
  await page.getByRole('button', { name: 'Set to on' }).click();
  await expect(page.getByRole('listitem', { name: 'Tool checks' })).toContainText('Resolves to Shadow');
  await screenshots(page, 'conductor-backend');

  await open('/backends/box/models?model=qwen3-8b');
  const empty = page.getByRole('dialog').getByRole('listitem', { name: 'Empty turns' });
  await empty.getByRole('combobox').selectOption('on');
  await expect(empty).toContainText('Resolves to On');
  await turn(EMPTY, OK);
  await expect(empty).toContainText('Last 24 hours: 1 request, 5,240 tokens, $0.001608');
  await expectAccessible(page);
  await screenshots(page, 'conductor-model');
});

test('a message can be tried, and classes, shapes and packages edited', async ({ page, app, open, addBackend }) => {
  await setUp({ app, addBackend });
  await app.api('PUT', '/v1/conductor/documents/router', { value: { deadline_ms: 20_000 }, note: 'Patience' });
  const applyAndSave = async () => {
    await page.getByRole('button', { name: 'Apply' }).click();
    await saveVersion(page, 'One entry');
  };
  await open('/conductor/tuning/side-requests');
  await page.getByRole('button', { name: /^opencode title/ }).click();
  await page.getByLabel('Cap, in tokens').fill('32');
  await applyAndSave();
  await expect(page.getByRole('row', { name: /opencode title/ })).toContainText('capped at 32');

  await page.getByRole('link', { name: 'Classes' }).click();
  await page.getByRole('button', { name: /^summarize/ }).click();
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await page.getByRole('button', { name: /^debug/ }).click();
  await page.getByLabel('Effort').selectOption('off');
  await applyAndSave();
  const { classes } = (await app.api('GET', '/v1/conductor/documents/router')).value;
  expect([Object.keys(classes).indexOf('debug'), classes.summarize]).toEqual([1, undefined]);
  await page.getByRole('textbox', { name: 'Message' }).fill('The login test fails');
  await page.getByRole('button', { name: 'Route it' }).click();
  await expect(page.getByRole('region', { name: 'Result' })).toContainText(
    /debug at 85\.0%.*"enable_thinking":false.*Read the whole error/s,
  );
  await expectAccessible(page);
  await screenshots(page, 'conductor-classes');

  await page.getByRole('link', { name: 'Packages' }).click();
  await page.getByRole('button', { name: 'New package' }).click();
  await page.getByLabel('Id', { exact: true }).fill('coding');
  await page.getByLabel('Or a file').fill('house.md');
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByRole('alert')).toHaveText('That id is taken');
  await page.getByLabel('Id', { exact: true }).fill('house');
  await applyAndSave();
  await page.getByText(/house: It is skipped\. house\.md/).scrollIntoViewIfNeeded();
  await screenshots(page, 'conductor-packages');
});

test('a session is listed with its texts, and a corrected class fills the confusion table', async ({
  page,
  app,
  open,
  addBackend,
}) => {
  const turn = await setUp({ app, addBackend }, {}, { memory: 'off' });
  await app.api('PUT', '/v1/conductor/documents/router', { value: { deadline_ms: 20_000 }, note: 'Patience' });
  await turn(OK);
  await open('/conductor/sessions');
  const session = page.getByRole('row', { name: /ses_laptop/ });
  await expect(session).toContainText('debug');
  await screenshots(page, 'conductor-sessions');
  expect(await downloadedBy(session.getByRole('link'))).toContain('Read the whole error');
  await session.getByRole('button').click();
  await expect(page.getByRole('list', { name: 'Timeline' })).toContainText(/Turn: debug.*Added a note with/);

  await page.getByRole('link', { name: 'Compare' }).click();
  await page
    .getByRole('row', { name: /Class question/ })
    .getByRole('button', { name: 'Label' })
    .click();
  await expect(page.getByRole('dialog')).toContainText(/List the sources\..*code_edit/);
  await screenshots(page, 'conductor-class-label');
  await page.keyboard.press('1');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('table', { name: 'Confusion' }).getByRole('row', { name: /code_edit/ })).toContainText(
    '1',
  );
  await expect(page.getByText('Accuracy 0%: 0 of 1')).toBeVisible();
  await expectAccessible(page);
  await screenshots(page, 'conductor-confusion');
});
