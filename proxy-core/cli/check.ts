import type { ConfigStore } from '../config/store';
import type { Price, Rates } from '../contract/price';
import { backendRow } from './backends';
import { describeKeySource } from './secrets';
import type { CliFlags } from './start-options';
import { table } from './table';
import { storedBackends, withTrialStore } from './trial-store';

export async function check(flags: CliFlags): Promise<void> {
  console.log(await withTrialStore(flags, describeSetup));
}

function describeSetup(store: ConfigStore): string {
  const { snapshot, startup, records } = store;
  const { settings, access } = snapshot;
  const summary = table([
    ['Data folder', startup.dataDir],
    ['Env file', startup.envFile ?? 'none'],
    ['Listens on', `${settings.host}, port ${settings.port}`],
    ['Ledger', startup.ledgerPath ? `${startup.ledgerPath}, ${settings.retention_days} days` : 'off'],
    ['Conductor', startup.conductorDir ?? 'off'],
    ['Master key', describeKeySource(store.keySource, startup.keyFile)],
    [
      'Admin password',
      access.admin_token ? `set${access.dashboard_login ? ', asked of local callers too' : ''}` : 'none',
    ],
    ['Local callers', access.trust_loopback ? 'trusted' : 'not trusted'],
  ]);
  const sections = {
    Backends: storedBackends(store).map(backendRow),
    Rules: snapshot.rules.map((rule) => [rule.pattern, `-> ${rule.backend}`, rule.enabled ? '' : 'off']),
    'Prices (USD per million tokens)': [...records.model].flatMap(([model, { price }]) =>
      price ? [[model, describePrice(price)]] : [],
    ),
    Users: snapshot.users.map((user) => [user.label, user.enabled ? '' : 'off']),
    'Allowed hosts and origins': [...access.allowed_hosts, ...access.allowed_origins].map((name) => [name]),
  };
  const filled = Object.entries(sections).filter(([, rows]) => rows.length > 0);
  return [summary, ...filled.map(([title, rows]) => `${title}\n${table(rows, '  ')}`), 'The set-up is valid.'].join(
    '\n\n',
  );
}

function describePrice(price: Price): string {
  const { offpeak, long_prompt: long } = price;
  const others = [
    offpeak && `off-peak ${describeRates(offpeak)}`,
    long && `above ${long.above_tokens} tokens ${describeRates(long)}`,
    ...Object.entries(price.extras ?? {}).map(([extra, rate]) => `${extra} ${rate}`),
    ...Object.entries(price.tiers ?? {}).map(([tier, factor]) => `${tier} tier x${factor}`),
  ];
  return [describeRates(price), ...others].filter(Boolean).join('; ');
}

function describeRates({ input, cached_input, cache_write, output }: Rates): string {
  const rates = Object.entries({ input, cached: cached_input, 'cache write': cache_write, output });
  return rates.flatMap(([name, rate]) => (rate === null ? [] : [`${name} ${rate}`])).join(', ');
}
