import classes from '../../resources/conductor/classes.json';
import { expect, MODEL, test } from './fixtures';

// Without its second cache in main memory, the engine keeps one prompt, as Ollama does.
test.use({ engineOptions: { args: ['--ctx-size', '4096', '--cache-ram', '0'] } });

const PATIENT = { value: { deadline_ms: 30_000 }, note: 'For this test' };

test('the engine honours the constraint, whatever the message', async ({ app }) => {
  test.slow();
  await app.api('PUT', '/v1/conductor/documents/router', PATIENT);
  await app.api('PUT', '/v1/conductor/documents/packages', {
    value: { packages: {} },
    note: 'Only the class question',
  });
  for (const text of ['Why does this crash?', 'Say only the word banana.', '今天天气怎么样']) {
    const { stages } = await app.api('POST', '/v1/conductor/route', { model: MODEL, text });
    expect(Object.keys(classes)).toContain(stages[0].choice);
    // It comes from logprobs.
    expect([0.85, 0.6]).not.toContain(stages[0].confidence);
  }
});

test('notes and questions cost a one-slot engine none of its cache', async ({ app }) => {
  test.slow();
  await app.api('PUT', '/v1/conductor/documents/router', PATIENT);
  const call = { id: 'a', type: 'function', function: { name: 'ls', arguments: '{}' } };
  const steps = {
    'first message': [{ role: 'user', content: 'The build fails with a missing module. Find out why.' }],
    'tool turn': [
      { role: 'assistant', content: 'Looking.', tool_calls: [call] },
      { role: 'tool', tool_call_id: 'a', content: 'index.js package.json' },
    ],
    'later message': [
      { role: 'assistant', content: 'The module is not installed.' },
      { role: 'user', content: 'Then write a line about it for the changelog.' },
    ],
  };

  const measured = {};
  for (const harness of ['off', 'on']) {
    await app.api('PATCH', '/v1/config/backends/llama', { harness });
    const messages = [
      { role: 'system', content: `Mode ${harness}. ${'You help with code and keep your answers short. '.repeat(20)}` },
    ];
    for (const [step, added] of Object.entries(steps)) {
      messages.push(...added);
      const request = { model: MODEL, messages, stream: true, max_tokens: 4 };
      const response = await app.post('/v1/chat/completions', request, { 'x-tandem-profile': 'coding' });
      await response.text();
      const { data: rows } = await app.api('GET', '/v1/usage/requests?limit=10');
      const { prompt_tokens, cached_tokens, ttft_ms } = rows.find(
        (row) => row.request_id === response.headers.get('x-tandem-request-id'),
      );
      measured[`${step}, ${harness}`] = { prompt_tokens, cached_tokens, ttft_ms };
    }
  }
  console.table(measured);
  expect(measured['first message, on'].prompt_tokens).toBeGreaterThan(measured['first message, off'].prompt_tokens);
  for (const [step, before] of [
    ['tool turn', 'first message'],
    ['later message', 'tool turn'],
  ]) {
    expect(measured[`${step}, on`].cached_tokens).toBeGreaterThanOrEqual(measured[`${step}, off`].cached_tokens);
    expect(measured[`${step}, on`].cached_tokens).toBeGreaterThanOrEqual(measured[`${before}, on`].prompt_tokens - 1);
  }
});
