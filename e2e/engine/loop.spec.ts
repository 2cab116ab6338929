import { join } from 'node:path';
import { sdkClients } from '../../proxy-core/testing/sdk-clients';
import { GUARDS_ONLY } from '../agents/promote';
import { expect, MODEL, test } from './fixtures';

test.use({
  engineOptions: { args: ['--ctx-size', '4096', '--chat-template-file', join(__dirname, 'thinking.jinja')] },
});

// Under greedy decoding the small model never gets past this song's first line.
const messages = [{ role: 'user', content: 'Write a song about waiting, with a chorus that repeats.' }];

test('a real loop is cut, and the engine accepts the continuation', async ({ app }) => {
  test.slow();
  const value = { promoted: { llama: ['reasoning-loop'] } };
  await app.api('PUT', '/v1/conductor/documents/monitor', { value, note: 'For this test' });
  await app.api('PUT', '/v1/config/backends/llama/models/smol', GUARDS_ONLY);
  await app.api('PATCH', '/v1/config/backends/llama', { harness: 'on' });

  const { completions } = sdkClients(app.url).openai.chat;
  const stream = completions.stream({ model: MODEL, messages, max_tokens: 2000 });
  const { choices } = await stream.finalChatCompletion();

  const { data: acts } = await app.api('GET', '/v1/conductor/journal?kind=monitor&acted=true');
  const [row] = (await app.api('GET', '/v1/usage/requests?limit=1')).data;
  // What so small a model says after the close is not the proxy's doing, and may differ between processors.
  expect(acts.at(-1)).toMatchObject({ task: 'D1', action: 'continue_message' });
  expect(row.attempts.slice(0, 2)).toMatchObject([
    { purpose: 'first', outcome: 'cut' },
    { purpose: 'follow_up', outcome: 'ok', upstream_status: 200 },
  ]);
  expect(choices[0].message.content).toMatch(/\w/);
});
