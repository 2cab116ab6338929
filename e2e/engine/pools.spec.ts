import { randomUUID } from 'node:crypto';
import { expect, recordedPid, test } from './launcher';

const PORTS = [8101, 8102];

test.describe.configure({ timeout: 600_000 });

async function startPool(app, launchLlama, args) {
  await Promise.all(PORTS.map((port) => launchLlama(port, args)));
  for (const port of PORTS) await app.api('PUT', `/v1/config/backends/llamacpp${port}/models/smol`, { pool: 'smol' });
}

const rowsOf = async (app) => (await app.api('GET', '/v1/usage/requests?limit=500')).data;

test('when a member is killed under load, no request fails that had not produced output', async ({
  app,
  launchLlama,
}) => {
  await startPool(app, launchLlama, ['--ctx-size', '1024', '--parallel', '1']);
  const pid = await recordedPid(app, 'llamacpp8101');
  const answers: string[] = [];
  const client = async (number: number) => {
    for (let turn = 0; turn < 4; turn++) {
      const messages = [{ role: 'user', content: `Tell story ${number}.${turn}.` }];
      const request = { model: 'smol', messages, stream: turn !== 1, max_tokens: 8, ignore_eos: true };
      answers.push(await (await app.post('/v1/chat/completions', request)).text());
      if (answers.length === 6) process.kill(pid, 'SIGKILL');
    }
  };
  await Promise.all(Array.from({ length: 8 }, (_, number) => client(number)));

  const failed = answers.filter((answer) => answer.includes('"error"'));
  const moved = (await rowsOf(app)).filter(({ attempts }) => attempts.length > 1);
  console.log(`${answers.length} requests, ${moved.length} moved to the other member, ${failed.length} broke off`);
  for (const answer of failed) expect(answer).toMatch(/"delta":\{"content":"[^"]/);
  // The engine had one slot, so the rest of what it held was still waiting.
  expect(failed.length).toBeLessThanOrEqual(1);
  expect(moved.length).toBeGreaterThan(0);
  for (const row of moved) expect(row).toMatchObject({ status: 200, finish_reason: 'length', backend: 'llamacpp8102' });
});

const CONVERSATIONS = 3;
const TURNS = 4;

test('a conversation that stays on its member finds more of its prompt cached', async ({ app, launchLlama }) => {
  await startPool(app, launchLlama, ['--ctx-size', '4096', '--parallel', '4']);

  async function hitRate(sticky: boolean): Promise<number> {
    const histories = Array.from({ length: CONVERSATIONS }, () => ({ id: randomUUID(), messages: [] }));
    for (let turn = 0; turn < TURNS; turn++) {
      for (const [number, { id, messages }] of histories.entries()) {
        const topic = `${sticky ? 'Red' : 'Blue'} file ${number}, page ${turn}. `;
        messages.push({ role: 'user', content: `${topic.repeat(8)}Sum it up.` });
        const session = { 'x-session-id': sticky ? id : randomUUID() };
        const response = await app.post('/v1/chat/completions', { model: 'smol', messages, max_tokens: 4 }, session);
        messages.push((await response.json()).choices[0].message);
      }
    }
    const rows = (await rowsOf(app)).slice(0, CONVERSATIONS * TURNS);
    const [cached, prompt] = ['cached_tokens', 'prompt_tokens'].map((key) =>
      rows.reduce((sum, row) => sum + row[key], 0),
    );
    console.log(`${sticky ? 'With' : 'Without'} stickiness: ${cached} of ${prompt} prompt tokens came from the cache`);
    return cached / prompt;
  }

  const scattered = await hitRate(false);
  expect(await hitRate(true)).toBeGreaterThan(scattered + 0.1);
});
