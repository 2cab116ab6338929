import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { delta } from '../testing/chat-frames';
import { startConducted, streamOf } from '../testing/conducted';
import { tempFolder } from '../testing/test-proxy';

const LOOP = streamOf([delta({ reasoning: 'Let me recheck that. '.repeat(300) }), delta({ content: '4' })]);
const MONITOR = '/v1/conductor/documents/monitor';

test('labels calibrate the loop detector for one backend, and the promotion can be undone', async () => {
  const { engine, proxy, ask, journal } = await startConducted({ backends: { box: {}, other: {} } });
  const promotion = '/v1/conductor/promotions/box/reasoning-loop';
  const label = ({ id }, label) => proxy.api('POST', `/v1/conductor/decisions/${id}/label`, { label });
  const compare = async () => (await proxy.api('GET', '/v1/conductor/compare')).body.data;
  const acts = async (backend) => (await (await ask('chat', { backend })).verdicts())[0].acted;
  engine.script = ({ body }) => (body.continue_final_message ? streamOf([delta({ content: '4' })]) : LOOP);
  await Promise.all(Array.from({ length: 30 }, () => ask('chat')));
  expect(await compare()).toMatchObject([{ verdicts: 30, labelled: 0, precision: null, interval: null }]);

  const [first, ...rest] = await journal('verdicts=true');
  await Promise.all(rest.map((row, at) => label(row, at < 3 ? 'wrong' : 'right')));
  const early = await proxy.api('PUT', promotion);
  expect([early.status, early.body.error.message]).toEqual([409, expect.stringContaining('26 of 29')]);
  expect((await label(first, 'right')).body).toMatchObject({ label: 'right', labelled_at: expect.any(Number) });
  expect(await compare()).toMatchObject([
    { backend: 'box', task: 'D1', mode: 'shadow', precision: 0.9, promotable: true },
  ]);

  expect((await proxy.api('PUT', promotion)).body).toMatchObject({
    version: 2,
    note: expect.stringContaining('27 of 30'),
  });
  expect([await acts('box'), await acts('other')]).toEqual([true, false]);
  expect(await compare()).toMatchObject([
    { backend: 'box', mode: 'shadow', promoted: true },
    { backend: 'box', mode: 'on', rescued: 1, extra_requests: 1, extra_tokens: 52, extra_cost_micros: null },
    { backend: 'other', promoted: false },
  ]);
  const { totals } = (await proxy.api('GET', '/v1/conductor')).body;
  expect(totals).toMatchObject({ turns: 32, sessions: 32, acts: 1, rescued: 1, shadowed: 31 });

  await proxy.api('DELETE', promotion);
  expect(await acts('box')).toBe(false);
  expect((await label(first, 'clear')).body).toMatchObject({ label: null, labelled_at: null });
  expect((await label(first, 'maybe')).status).toBe(422);
  expect((await label({ id: 'nothing' }, 'right')).status).toBe(404);
});

test('the journal pages newest first, and filters', async () => {
  const { engine, proxy, ask, journal } = await startConducted();
  engine.next(LOOP);
  for (const session of ['one', 'two', 'one']) await ask('chat', { headers: { 'x-session-id': session } });
  const page = async (query) => (await proxy.api('GET', `/v1/conductor/journal?${query}`)).body;

  const newest = await page('limit=3');
  const oldest = await page(`limit=3&cursor=${newest.next}`);
  expect([...newest.data, ...oldest.data].map(({ session_key, task }) => [session_key, task])).toEqual([
    ['one', null],
    ['two', null],
    ['one', 'D1'],
    ['one', null],
  ]);
  expect(oldest.next).toBeNull();
  expect(newest.data[0].request_id).toBe((await proxy.rows())[0].request_id);
  expect(await journal('session_key=one')).toHaveLength(3);
  expect(await journal('task=D1&label=none&acted=false&backend=box')).toHaveLength(1);
  expect((await page('limit=many')).error.field).toBe('limit');
});

test('texts are masked, can be turned off, and once erased are gone from the files', async () => {
  const { engine, proxy, ask } = await startConducted({
    backends: { box: { harness: 'shadow', key: 'opensesame' } },
    dataDir: tempFolder(),
  });
  const thought = 'The walrus has opensesame and API_KEY=abcd1234.';
  engine.script = streamOf([delta({ reasoning: thought })]);
  const texts = async (id) => (await proxy.api('GET', `/v1/conductor/decisions/${id}`)).body;
  const [{ id }] = await (await ask('chat')).verdicts();
  expect(await texts(id)).toMatchObject({
    excerpt: 'The walrus has [masked] and API_KEY=[masked]',
    hidden_text: expect.stringContaining('empty'),
  });

  await proxy.api('PUT', '/v1/conductor/documents/settings', { value: { keep_texts: false }, note: 'Private' });
  const [later] = await (await ask('chat')).verdicts();
  expect(await texts(later.id)).toMatchObject({ task: 'E1', excerpt: null, hidden_text: null });

  expect((await proxy.api('DELETE', '/v1/conductor/texts')).body).toEqual({ erased: 2 });
  expect(await texts(id)).toMatchObject({ task: 'E1', excerpt: null, hidden_text: null });
  for (const file of ['ledger.db', 'ledger.db-wal']) {
    expect(readFileSync(join(proxy.dataDir, file)).includes('walrus'), file).toBe(false);
  }
});

test('settings need a note, refuse a stale base or a bad value, and can be restored', async () => {
  const { proxy } = await startConducted();
  const save = (value, more) => proxy.api('PUT', MONITOR, { value, note: 'Why', ...more });
  expect((await save({ ask_again: 'on' }, { note: ' ' })).body.error.field).toBe('note');
  expect((await save({ limits: { nudges: 99 } })).body.error.field).toBe('limits.nudges');
  expect((await save({ guards: { 'empty-trun': 'off' } })).body.error.message).toContain('empty-trun');
  expect((await save({ ask_again: 'on' }, { base_version: 1 })).body.version).toBe(2);
  expect((await save({}, { base_version: 1 })).status).toBe(409);

  const restored = await proxy.api('POST', `${MONITOR}/restore`, { version: 1, base_version: 2 });
  expect(restored.body).toMatchObject({ version: 3, value: { ask_again: 'shadow' } });
  expect((await proxy.api('GET', `${MONITOR}/versions`)).body.data).toHaveLength(3);
  const orphaned = await proxy.api('PUT', '/v1/conductor/documents/profiles', { value: { profiles: {} }, note: 'Why' });
  expect([orphaned.status, orphaned.body.error.message]).toEqual([422, expect.stringContaining('"coding"')]);
});

test('without a conductor folder, turns are relayed as they are and nothing can be saved', async () => {
  const { engine, proxy, ask, journal } = await startConducted({ env: { TANDEM_CONDUCTOR: 'off' } });
  engine.script = streamOf([]);
  await ask('chat');
  expect([engine.requests.length, await journal('')]).toEqual([1, []]);
  expect((await proxy.api('GET', '/v1/conductor')).body.enabled).toBe(false);
  expect((await proxy.api('PUT', MONITOR, { value: {}, note: 'Why' })).status).toBe(409);
});
