import { randomBytes, randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { findOwner } from '../../proxy-core/config/owner';
import { MODELS } from './engines';

const CLIENTS = [
  { user: 'editor', userAgent: 'opencode/demo', path: '/v1/chat/completions', mostWords: 20_000 },
  { user: 'terminal', userAgent: 'claude-cli/demo', path: '/v1/messages', mostWords: 30_000 },
  { user: 'ci', userAgent: 'OpenAI/demo', path: '/v1/chat/completions', mostWords: 800 },
].map((client) => ({ ...client, key: randomBytes(16).toString('hex') }));

type Client = (typeof CLIENTS)[number];

/** The value of `TANDEM_API_KEYS`. */
export const USER_KEYS = CLIENTS.map(({ user, key }) => `${user}:${key}`).join();

async function ask(origin: string, { userAgent, path, mostWords, key }: Client): Promise<void> {
  const messages = [{ role: 'user', content: 'demo '.repeat(randomInt(50, mostWords)) }];
  const response = await fetch(origin + path, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'user-agent': userAgent, authorization: `Bearer ${key}` },
    body: JSON.stringify({ model: MODELS[randomInt(MODELS.length)], max_tokens: 1024, stream: true, messages }),
  });
  await response.arrayBuffer();
}

/** Each client asks, reads the answer and pauses, until the process ends. */
export function sendTraffic(dataDir: string): void {
  for (const client of CLIENTS) void keepAsking(dataDir, client);
}

async function keepAsking(dataDir: string, client: Client): Promise<never> {
  for (;;) {
    const owner = await findOwner(dataDir);
    // The app may quit, or the user cancel the request, in the middle of an answer.
    if (owner) await ask(owner.origin, client).catch(() => {});
    await sleep(randomInt(200, 1500));
  }
}
