import { readFileSync } from 'node:fs';
import { Validator } from '@cfworker/json-schema';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ALL_OPERATIONS } from '../../proxy-core/admin/operations';
import { completion, delta } from '../../proxy-core/testing/chat-frames';
import { startConducted, streamOf } from '../../proxy-core/testing/conducted';
import { HANG } from '../../proxy-core/testing/fake-engine';
import { tempFolder } from '../../proxy-core/testing/test-proxy';

const PASSWORD = 'correct horse';
const TOKEN = 'collect-0123456789abcdef';
/** It would call whatever listens on this machine's usual ports. The set-up screen's spec holds those ports. */
const NOT_CALLED = ['POST /v1/config/detect'];

/** With every object closed, so that a field which the file does not name fails too. */
const { paths, components } = JSON.parse(readFileSync('docs/reference/openapi.json', 'utf8'), (_, value) =>
  value?.type === 'object' && value.properties ? { additionalProperties: false, ...value } : value,
);

function faultsOf(value, schema) {
  const { errors } = new Validator({ ...schema, components }, { defaultDraft: '2020-12' }).validate(value);
  return errors.map(({ instanceLocation, error }) => `${instanceLocation}: ${error}`);
}

/** Calls a route, with a value for each of its parameters, and holds the answer against the file. */
function checkedCaller(proxy, called) {
  return async (route, { query = '', body, status, ...parameters } = {}) => {
    const [method, pattern] = route.split(' ');
    const template = pattern.replace(/:(\w+)(\{.*\})?/g, '{$1}');
    const path = template.replace(/\{(\w+)\}/g, (_, name) => parameters[name]);
    const headers = { authorization: `Bearer ${TOKEN}` };
    const response = await fetch(`${proxy.url}${path}?${query}`, { method, headers, body: JSON.stringify(body) });
    const { responses } = paths[template][method.toLowerCase()];
    expect(String(response.status), route).toBe(String(status ?? Object.keys(responses)[0]));
    called.add(route);
    if (response.status === 204) return undefined;

    const [[type, { schema }]] = Object.entries(
      (status ? components.responses.Error : responses[response.status]).content,
    );
    expect(response.headers.get('content-type'), route).toContain(type);
    const read = { 'application/json': () => response.json(), 'text/event-stream': () => firstEvent(proxy, response) };
    const answer = await (read[type]?.() ?? response.text());
    expect.soft(faultsOf(answer, schema), route).toEqual([]);
    return answer;
  };
}

async function firstEvent(proxy, response) {
  await proxy.api('POST', '/v1/config/users', { label: 'cause of an event' });
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const data = /^data: (.*)/m.exec(text)?.[1];
    if (data) return JSON.parse(data);
  }
}

test('every route answers as the OpenAPI file says, in a proxy that has been used', async () => {
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, tempFolder());
  vi.stubEnv('PI_CODING_AGENT_DIR', tempFolder());
  onTestFinished(() => vi.unstubAllEnvs());
  const { engine, proxy, ask, send } = await startConducted({
    backends: { box: { harness: 'shadow', host: 'off' }, live: { host: 'off', budget: { usd: 5, period: 'day' } } },
    features: {},
    dataDir: tempFolder(),
    env: { TANDEM_ADMIN_TOKEN: PASSWORD, TANDEM_COLLECT_TOKEN: TOKEN },
  });
  const called = new Set();
  const call = checkedCaller(proxy, called);
  const [box, spare, model] = [{ id: 'box' }, { id: 'spare' }, 'box/m'];

  await call('POST /v1/config/backends', {
    body: { ...spare, kind: 'generic', url: engine.url, key: 'sk-0123456789', host: 'off' },
  });
  await call('POST /v1/config/backends', { body: { id: 'No Such Id' }, status: 422 });
  await call('PATCH /v1/config/backends/:id', { ...spare, body: { label: 'Spare' } });
  await call('GET /v1/config/backends/:id', spare);
  await call('POST /v1/config/backends/:id/test', spare);
  await call('POST /v1/config/test', { body: { kind: 'vllm', url: engine.url } });
  await call('PUT /v1/config/backends/:id/models/:model{.+}', {
    ...box,
    model: 'm',
    body: { price: { input: 1, output: 2 } },
  });
  await call('PUT /v1/config/rules', { body: { rules: [{ pattern: 'x*', backend: 'box' }] } });
  await call('PATCH /v1/config/settings', { body: { retention_days: 30 } });
  const user = { id: (await call('POST /v1/config/users', { body: { label: 'laptop' } })).id };
  await call('PATCH /v1/config/users/:id', { ...user, body: { models: ['m'] } });
  await call('GET /v1/config/users/:id', user);
  await call('POST /v1/config/test-message', { body: { model } });
  await call('POST /v1/config/launches', { body: { ...box, kind: 'vllm', url: engine.url } });
  await call('PUT /v1/config/launches/:id', { ...box, body: { pid: 1 } });
  await call('POST /v1/config/collect-token');
  await call('POST /v1/collect/:backend', { backend: 'box', body: { instance: 'a', steps: [{ seq: 1, running: 1 }] } });
  await call('POST /v1/connect/:client', { client: 'pi', body: { model } });
  await call('POST /v1/session', { body: { password: PASSWORD } });
  await call('POST /v1/doctor');

  const emptyTurn = streamOf([delta({ reasoning: 'Hm.' })]);
  engine.script = ({ body }) => (body.stream ? emptyTurn : { json: completion({ content: 'yes' }) });
  await ask('chat', { backend: 'live' });
  const [{ id, request_id, session_key, guard }] = await (await ask('chat')).verdicts();
  await call('GET /v1/usage/requests/:id', { id: request_id });
  await call('GET /v1/conductor/decisions/:id', { id });
  await call('POST /v1/conductor/decisions/:id/label', { id, body: { label: 'right' } });
  await call('POST /v1/conductor/route', { body: { text: 'Fix the build', model } });
  const save = (name, value) => call('PUT /v1/conductor/documents/:name', { name, body: { value, note: 'Test' } });
  await save('roles', { decider: `backend:${model}` });
  await call('POST /v1/conductor/decider/ask', { body: { question: 'A bug?', text: 'It crashes.' } });
  await save('monitor', { promoted: { box: [guard] } });
  await call('PUT /v1/conductor/promotions/:backend/:guard', { backend: 'box', guard });
  await call('DELETE /v1/conductor/promotions/:backend/:guard', { backend: 'box', guard });
  await call('POST /v1/conductor/documents/:name/restore', { name: 'monitor', body: { version: 1 } });
  for (const name of [
    'monitor',
    'profiles',
    'settings',
    'router',
    'packages',
    'shapes',
    'memory',
    'library',
    'roles',
  ]) {
    await call('GET /v1/conductor/documents/:name', { name });
    await call('GET /v1/conductor/documents/:name/versions', { name });
  }
  const owner = { owner: 'local' };
  const note = {
    ...owner,
    id: (await call('POST /v1/conductor/memory/:owner/notes', { ...owner, body: { title: 'Tabs', body: 'Use tabs.' } }))
      .id,
  };
  await call('PATCH /v1/conductor/memory/:owner/notes/:id', { ...note, body: { tags: ['style'] } });
  await call('GET /v1/conductor/memory/:owner/notes', owner);
  const [{ backups }] = (await call('POST /v1/backups')).data;

  engine.next({ steps: [delta({ content: 'Hel' }), HANG] });
  const running = await send('chat', { headers: { 'x-tandem': 'raw' } });
  for (const { route, query } of ALL_OPERATIONS.filter(({ route }) => /^GET [^:]+$/.test(route))) {
    const needed = query?.safeParse({}).error?.issues.map(({ path: [name] }) => [name, { model, session_key }[name]]);
    await call(route, { query: new URLSearchParams(needed) });
  }
  await call('DELETE /v1/usage/running/:id', { id: running.headers.get('x-tandem-request-id') });

  await call('POST /v1/connect/:client/undo', { client: 'pi', body: {} });
  await call('DELETE /v1/conductor/memory/:owner/notes/:id', note);
  await call('DELETE /v1/conductor/texts');
  await call('DELETE /v1/config/users/:id', user);
  await call('DELETE /v1/config/backends/:id/models/:model{.+}', { ...box, model: 'm' });
  await call('DELETE /v1/config/backends/:id', spare);
  await call('POST /v1/backups/restore', { body: { name: backups[0].name } });
  await call('DELETE /v1/backups/damage/:database', { database: 'ledger' });
  await call('DELETE /v1/session');
  expect(ALL_OPERATIONS.map(({ route }) => route).filter((route) => !called.has(route))).toEqual(NOT_CALLED);
});
