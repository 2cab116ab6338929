import { join } from 'node:path';
import { KIND_INFOS, kindOf } from '../../proxy-core/backends/kinds';
import { createBackend, setModel } from '../../proxy-core/config/backend-edits';
import { readStartup } from '../../proxy-core/config/startup';
import { type ConfigStore, openConfigStore } from '../../proxy-core/config/store';
import { createUser } from '../../proxy-core/config/user-edits';
import type { AttemptRecord } from '../../proxy-core/contract/ledger';
import { FakeEngine } from '../../proxy-core/testing/fake-engine';
import { seedLedger } from '../../proxy-core/testing/sample-rows';
import { sampleTraffic } from '../../proxy-core/testing/sample-traffic';
import { playModel } from './answers';
import { type Cast, CLIENTS } from './traffic';

const DEMO = { actor: 'demo' };
const EXTRA_FIELDS: Record<string, object> = {
  'gpu-box': { harness: 'on' },
  ollama: { harness: 'shadow' },
  anthropic: { budget: { usd: 30, period: 'month' } },
  openai: { budget: { usd: 5, period: 'day' } },
};

/** Fills the folder with a made-up month and the backends that served it. All is stored, so all can be changed. */
export async function setUp(dataDir: string): Promise<Cast> {
  const history = [...sampleTraffic({ count: 4000, days: 30 })];
  seedLedger(join(dataDir, 'ledger.db'), history);

  const attempts = history.flatMap((row) => row.attempts);
  const served = [...new Map(attempts.map((one) => [`${one.backend}/${one.backend_model}`, one])).values()];
  const store = await openConfigStore({ startup: readStartup({ dataDir }, {}), kinds: KIND_INFOS, keychain: null });
  for (const [id, kind] of new Map(served.map((one) => [one.backend, one.backend_kind]))) {
    await addBackend(
      store,
      id,
      kind,
      served.filter(({ backend }) => backend === id),
    );
  }
  const clients = CLIENTS.map((client) => ({ ...client, key: createUser(store, DEMO, { label: client.user }).key }));
  store.close();
  return { clients, models: served.map((one) => one.backend_model) };
}

async function addBackend(store: ConfigStore, id: string, kind: string, served: AttemptRecord[]): Promise<void> {
  const { cloud } = kindOf(kind);
  const engine = await FakeEngine.start({ models: served.map((one) => one.backend_model), record: false });
  engine.script = playModel({ faulty: !cloud });
  // The fake engine speaks only chat completions.
  const fields = { id, kind, url: engine.url, protocols: 'translate', ...(cloud && { key: 'sk-demo-opens-nothing' }) };
  await createBackend(store, DEMO, { ...fields, ...EXTRA_FIELDS[id] });
  for (const { backend_model, rates } of served) setModel(store, DEMO, id, backend_model, { price: rates });
}
