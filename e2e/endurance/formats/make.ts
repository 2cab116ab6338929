// Writes the fixture of the current format: npm run build && npx tsx e2e/endurance/formats/make.ts
// The fixture of a released format is never written again.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DONE, delta, finish, usageFrame } from '../../../proxy-core/testing/chat-frames';
import { FakeEngine } from '../../../proxy-core/testing/fake-engine';
import { seedLedger } from '../../../proxy-core/testing/sample-rows';
import { sampleTraffic } from '../../../proxy-core/testing/sample-traffic';
import { ServedApp } from '../../browser/served-app';
import { ANSWERS_FILE, archiveOf, BACKEND_KEY, CURRENT_FORMAT, FIXTURE_ENV } from './fixture';

const day = (offset: number) => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);
const PERIOD = `from=${day(-60)}&to=${day(1)}&tz=UTC`;
const DOCUMENTS = {
  monitor: { limits: { nudges: 2 } },
  settings: { keep_texts: true },
  memory: { idle_seconds: 600 },
};
const PATHS = [
  ...['backends', 'rules', 'users', 'audit'].map((part) => `/v1/config/${part}`),
  ...['totals?', 'breakdown?', 'requests?limit=500&'].map((part) => `/v1/usage/${part}${PERIOD}`),
  ...Object.keys(DOCUMENTS).map((name) => `/v1/conductor/documents/${name}`),
  '/v1/conductor/journal',
  '/v1/conductor/decisions/1',
  '/v1/conductor/memory/local/notes',
];
/** What depends on the moment or the place of a run. */
const PASSING = ['health', 'folder', 'file', 'next', 'updated_ms'];

async function fill(app: ServedApp, url: string): Promise<void> {
  const budget = { usd: 25, period: 'month' };
  await app.api('POST', '/v1/config/backends', { id: 'spare', kind: 'llamacpp', url: `${url}/spare`, enabled: false });
  await app.api('POST', '/v1/config/backends', {
    ...{ id: 'box', label: 'Büro', kind: 'vllm', url, key: BACKEND_KEY },
    ...{ harness: 'on', fallback: ['spare/m'], max_inflight: 4, budget },
  });
  await app.api('PUT', '/v1/config/backends/box/models/m', { public_id: 'coder', price: { input: 1, output: 2 } });
  await app.api('PUT', '/v1/config/rules', { rules: [{ pattern: 'gpt-*', backend: 'box' }] });
  await app.api('POST', '/v1/config/users', { label: 'laptop', models: ['coder'], budget });
  for (const [name, value] of Object.entries(DOCUMENTS)) {
    await app.api('PUT', `/v1/conductor/documents/${name}`, { value, note: 'For the fixture' });
  }
  await app.api('POST', '/v1/conductor/memory/local/notes', { title: 'Tabs', body: 'Indent with two spaces.' });
  await app.chat('coder');
  await app.api('GET', '/v1/conductor/journal');
  await app.api('POST', '/v1/conductor/decisions/1/label', { label: 'right' });
}

async function main(): Promise<void> {
  const app = new ServedApp();
  const engine = await FakeEngine.start({ key: BACKEND_KEY });
  // An answer with nothing in it gives the conductor something to do and to write down.
  engine.next({
    steps: [delta({ role: 'assistant', reasoning_content: 'Hm.' }), finish('stop'), usageFrame(10, 1), DONE],
  });
  try {
    mkdirSync(app.dataDir);
    seedLedger(join(app.dataDir, 'ledger.db'), sampleTraffic({ count: 120, days: 40 }));
    await app.start({ env: FIXTURE_ENV });
    await fill(app, engine.url);
    const answers: Record<string, unknown> = {};
    for (const path of PATHS) answers[path] = await app.api('GET', path);
    await app.stop();

    const lasting = (key: string, value: unknown) => (PASSING.includes(key) ? undefined : value);
    writeFileSync(join(app.dataDir, ANSWERS_FILE), JSON.stringify(answers, lasting));
    execFileSync('tar', ['-czf', archiveOf(CURRENT_FORMAT), '--numeric-owner', '-C', app.dataDir, '.']);
    console.log(`Wrote ${archiveOf(CURRENT_FORMAT)}`);
  } finally {
    await Promise.all([app.remove(), engine.close()]);
  }
}

main();
