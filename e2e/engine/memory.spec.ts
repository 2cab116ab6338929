import { expect, MODEL, test } from './fixtures';

const save = (app, name, value) => app.api('PUT', `/v1/conductor/documents/${name}`, { value, note: 'Test' });

// The small model may ramble until its context is full, which in a larger one takes minutes.
test.use({ engineOptions: { args: ['--ctx-size', '768'] } });

test('as the decider, it gives a probability for each label', async ({ app }) => {
  await save(app, 'roles', { decider: `backend:${MODEL}` });
  for (const [options, labels] of [
    [{}, ['yes', 'no']],
    [{ choices: ['fruit', 'car', 'city'] }, ['fruit', 'car', 'city']],
  ]) {
    const asked = { question: 'Is this a fruit?', text: 'A banana', deadline_ms: 60_000, ...options };
    const { label, p, probs } = await (await app.post('/v1/laya/ask', asked)).json();
    expect(Object.keys(probs)).toEqual(labels);
    expect(p).toBe(probs[label]);
    expect(Object.values(probs).reduce((sum, share) => sum + share)).toBeCloseTo(1, 2);
  }
});

test('a note reaches the model, and the writer’s request finds the conversation in the cache', async ({ app }) => {
  await app.api('PATCH', '/v1/config/backends/llama', { harness: 'on', writer: 'on' });
  await app.api('PUT', '/v1/config/backends/llama/models/smol', { features: { class: 'off', packages: 'off' } });
  await save(app, 'memory', { idle_seconds: 0.1 });
  await app.api('POST', '/v1/conductor/memory/local/notes', {
    title: 'Staging port',
    body: 'The staging port is 5544.',
  });

  const messages = [{ role: 'user', content: 'What is the staging port?' }];
  const answer = await (await app.post('/v1/chat/completions', { model: MODEL, messages, max_tokens: 60 })).json();
  const newest = async () => (await app.api('GET', '/v1/usage/requests?limit=1')).data[0];
  await expect.poll(newest, { timeout: 100_000 }).toMatchObject({ client_kind: 'harness:writer', status: 200 });
  expect((await newest()).cached_tokens).toBeGreaterThanOrEqual(answer.usage.prompt_tokens);
  expect(answer.choices[0].message.content).toContain('5544');
});
