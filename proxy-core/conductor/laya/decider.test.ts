import { expect, test } from 'vitest';
import { completion } from '../../testing/chat-frames';
import { HANG } from '../../testing/fake-engine';
import { startRemembering } from '../../testing/remembering';
import { startEngine } from '../../testing/test-proxy';

async function start(roles, options) {
  const [started, service] = [await startRemembering(options), await startEngine()];
  const setRoles = (value) =>
    started.proxy.api('PUT', '/v1/conductor/documents/roles', {
      value: { decider: service.url, ...value },
      note: 'Test',
    });
  await setRoles(roles);
  const laya = async (question) => {
    const response = await started.proxy.post('/v1/laya/ask', question);
    return { status: response.status, ...(await response.json()) };
  };
  return { ...started, service, laya, setRoles };
}

const deciding = (q) => ({ json: { model: 'tiny-1', answers: { q } } });
const ASKED = { question: 'Urgent?', text: 'The site is down' };

test.each([
  [{}, { type: 'noul' }, { noul: 0.1 }, { label: 'no', p: 0.9, sure: true, probs: { yes: 0.1, no: 0.9 } }],
  [
    { choices: ['bug', 'wish'], threshold: 0.75 },
    { type: 'choice', criteria: { bug: null, wish: null } },
    { choice: 'bug', probabilities: { wish: 0.3, bug: 0.7 } },
    { label: 'bug', p: 0.7, sure: false, probs: { bug: 0.7, wish: 0.3 } },
  ],
  [
    { scale: ['low', 'mid', 'high'] },
    { type: 'score', criteria: ['low', 'mid', 'high'] },
    { score: 1.7, probabilities: { 0: 0.1, 1: 0.1, 2: 0.8 } },
    { label: 'high', p: 0.8, sure: true, level: 2, score: 1.7, probs: { low: 0.1, mid: 0.1, high: 0.8 } },
  ],
])('a service is asked %j in its own terms', async (options, sent, answered, expected) => {
  const { service, laya } = await start({ decider_model: 'tiny' });
  service.next(deciding(answered));
  const about = { status: 200, model: 'tiny-1', ms: expect.any(Number), chars: 16, read_chars: 16, clipped: false };
  expect(await laya({ ...ASKED, ...options })).toEqual({ ...expected, ...about });
  expect(service.requests[0].path).toBe('/v1/systemone');
  expect(service.requests[0].body).toEqual({
    state: ASKED.text,
    model: 'tiny',
    questions: { q: { instructions: 'Urgent?', ...sent } },
  });
});

test('a batch keeps its order, and a long text keeps its head and its end', async () => {
  const { service, laya } = await start();
  service.script = ({ body }) => ({
    ...deciding({ noul: body.state === 'slow' ? 1 : 0 }),
    delay: body.state === 'slow' ? 30 : 0,
  });
  const { answers } = await laya({ question: 'Q', texts: ['slow', `${'h'.repeat(3000)}${'t'.repeat(3000)}`] });
  expect(answers).toMatchObject([{ label: 'yes' }, { label: 'no', chars: 6000, read_chars: 1120, clipped: true }]);
  expect(service.requests.map(({ body }) => body.state)).toContainEqual(
    expect.stringMatching(/^h{280}\n\[…]\nt{835}$/),
  );
});

test('a bad question, a bad answer, a late one and a service that is down each say so', async () => {
  const { service, laya, proxy } = await start();
  for (const [question, cause] of [
    ['{"question":', 'not valid JSON'],
    [{ question: 'Q' }, '"text" or "texts"'],
    [{ ...ASKED, choices: ['one'] }, 'choices'],
    [{ ...ASKED, choices: ['a', 'b'], scale: 3 }, '"choices" or "scale"'],
    [{ ...ASKED, deadline_ms: 60_001 }, 'deadline_ms'],
  ]) {
    expect(await laya(question)).toMatchObject({ status: 400, error: { message: expect.stringContaining(cause) } });
  }
  service.next(deciding({ choice: 'c' }), { status: 500, json: { detail: 'Out of memory' } });
  expect(await laya({ ...ASKED, choices: ['a', 'b'] })).toMatchObject({
    status: 502,
    error: { code: 'decider_failed' },
  });
  expect((await laya(ASKED)).error.message).toBe('The decider answered 500: Out of memory');
  service.next({ steps: [HANG] });
  expect(await laya({ ...ASKED, deadline_ms: 100 })).toMatchObject({
    status: 504,
    error: { code: 'deadline_exceeded' },
  });
  await service.requests.at(-1).closed;

  const health = async () => (await proxy.api('GET', '/v1/conductor/decider')).body;
  expect(await health()).toEqual({ state: 'down', problem: 'Its /readyz answered 404.' });
  service.pages.set('/readyz', { json: {} });
  expect((await health()).state).toBe('ready');
});

test('a backend’s model weighs the labels by its logprobs, and claims no probability without them', async () => {
  const { engine, laya } = await start({ decider: 'backend:box/m' });
  const shares = { B: 0.5, ' b': 0.1, A: 0.2, The: 0.2 };
  const top_logprobs = Object.entries(shares).map(([token, share]) => ({ token, logprob: Math.log(share) }));
  const json = completion({ content: 'B' });
  json.choices[0].logprobs = { content: [{ ...top_logprobs[0], top_logprobs }] };
  const plain = (content) => ({ json: completion({ content }) });
  engine.next({ json }, { status: 400, json: { error: 'No logprobs' } }, plain('It is a wish.'), plain('Hmm'));

  const asked = { ...ASKED, choices: { bug: 'Something is broken', wish: null } };
  expect(await laya(asked)).toMatchObject({ label: 'wish', p: 0.75, sure: false, probs: { bug: 0.25, wish: 0.75 } });
  expect(engine.requests[0].body).toMatchObject({ structured_outputs: { choice: ['A', 'B'] }, top_logprobs: 20 });
  expect(engine.requests[0].body.messages[0].content).toContain('A: bug – Something is broken\nB: wish');
  expect(await laya(asked)).toMatchObject({ label: 'wish', p: null, sure: false, probs: null });
  expect(engine.requests[2].body).not.toHaveProperty('logprobs');
  expect((await laya(asked)).status).toBe(502);
});

test('as the first stage it settles the class only when it is on and sure', async () => {
  const { service, say, journal, setRoles } = await start();
  const classOf = async (mode, share) => {
    await setRoles({ first_stage: { mode, timeout_ms: 10_000 } });
    service.script = deciding({ choice: 'drawing', probabilities: { drawing: share } });
    await say(`Message ${mode} ${share}`, { answer: 'debug' });
    return (await journal('kind=route')).at(-1).class_id;
  };
  expect([await classOf('off', 0.9), service.requests.length]).toEqual(['debug', 0]);
  expect([await classOf('shadow', 0.9), await classOf('on', 0.7), await classOf('on', 0.9)]).toEqual([
    'debug',
    'debug',
    'drawing',
  ]);
});
