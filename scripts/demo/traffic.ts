import { randomInt, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { findOwner } from '../../proxy-core/config/owner';

const TURNS_A_SESSION = 8;
const READ = { name: 'read', description: 'Reads a file.' };
const PATH = { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] };

export const CLIENTS = [
  {
    user: 'laptop',
    userAgent: 'opencode/demo',
    path: '/v1/chat/completions',
    mostWords: 20_000,
    tools: [{ type: 'function', function: { ...READ, parameters: PATH } }],
  },
  {
    user: 'workstation',
    userAgent: 'claude-cli/demo',
    path: '/v1/messages',
    mostWords: 30_000,
    tools: [{ ...READ, input_schema: PATH }],
  },
  { user: 'ci', userAgent: 'OpenAI/demo', path: '/v1/chat/completions', mostWords: 800 },
];

type Client = (typeof CLIENTS)[number] & { key: string };

export interface Cast {
  clients: Client[];
  models: string[];
}

/** Each client asks, reads the answer and pauses, until the process ends. */
export function sendTraffic(dataDir: string, { clients, models }: Cast): void {
  for (const client of clients) void keepAsking(dataDir, client, models);
}

async function keepAsking(dataDir: string, client: Client, models: string[]): Promise<never> {
  for (;;) {
    const session = randomUUID();
    for (let turn = 0; turn < TURNS_A_SESSION; turn++) {
      const owner = await findOwner(dataDir);
      // The app may quit, or the user cancel the request, in the middle of an answer.
      if (owner) await ask(owner.origin, client, session, models[randomInt(models.length)]).catch(() => {});
      await sleep(randomInt(200, 1500));
    }
  }
}

async function ask(origin: string, client: Client, session: string, model: string | undefined): Promise<void> {
  const { userAgent, path, mostWords, tools, key } = client;
  const messages = [{ role: 'user', content: 'demo '.repeat(randomInt(50, mostWords)) }];
  const response = await fetch(origin + path, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'user-agent': userAgent,
      'x-session-id': session,
      authorization: `Bearer ${key}`,
    },
    body: JSON.stringify({ model, max_tokens: 1024, stream: true, tools, messages }),
  });
  await response.arrayBuffer();
}
