import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'undici';
import type { LedgerRow, Page } from '../proxy-core/contract/ledger';
import { largeLedger } from './ledger-file';
import { median, pacedCall, quantile, timeCall } from './load';
import { startEngine, startOurs } from './processes';

const TARGET_MS = 100;
const REPEATS = 5;
const LATENCY_ROUNDS = 6;
const CALLS_PER_ROUND = 300;

/** Its days begin at a quarter past a UTC hour, so that each takes the most rollups to cover. */
const ZONE = 'Asia/Kathmandu';
const ROUTES = ['totals', 'series', 'breakdown', 'speeds', 'heatmap', 'requests'];
const RANGES = ['today', '30d', 'year', 'all'];
const FILTERS = {
  'no filter': '',
  'busiest user': 'user=local',
  'rare user': 'user=rarely',
  'three at once': 'backend=anthropic&user=ci&client=openai-sdk',
  'nearly all': 'outcome=ok',
};

export async function run(): Promise<void> {
  const { path, count } = largeLedger();
  const engine = await startEngine();
  const starting = performance.now();
  const ours = await startOurs(engine, { TANDEM_USAGE_LEDGER: path });
  console.log(`serve listened after ${Math.round(performance.now() - starting)} ms`);

  const admin = new Client(ours.origin);
  await measureQueries(admin, count);
  await measureRelay(new Client(ours.origin), admin);
  await measureExport(admin);
  for (const server of [ours, engine]) await server.stop();
}

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function get(admin: Client, query: string): Promise<string> {
  const { statusCode, body } = await admin.request({ method: 'GET', path: `/v1/usage/${query}&tz=${ZONE}` });
  const text = await body.text();
  if (statusCode !== 200) throw new Error(`${query} answered ${statusCode}: ${text}`);
  return text;
}

async function measureQueries(admin: Client, count: number): Promise<void> {
  const first = await timed(async () => {
    const { requests } = JSON.parse(await get(admin, 'totals?range=all'));
    if (requests < count) throw new Error(`The totals hold ${requests} requests, not ${count}.`);
  });
  const timeQuery = async (query: string) => {
    const times = [];
    for (let repeat = 0; repeat < REPEATS; repeat++) times.push(await timed(() => get(admin, query)));
    return Math.round(median(times));
  };

  const table: Record<string, Record<string, number>> = {};
  for (const route of ROUTES) {
    const row: Record<string, number> = {};
    for (const [name, filter] of Object.entries(FILTERS)) {
      for (const range of RANGES)
        row[name] = Math.max(row[name] ?? 0, await timeQuery(`${route}?range=${range}&${filter}`));
    }
    table[route] = row;
  }
  const halfYearAgo = Date.now() - 180 * 86_400_000;
  const oldPage = `requests?user=local&cursor=${halfYearAgo}_0`;
  const [old] = (JSON.parse(await get(admin, oldPage)) as Page<LedgerRow>).data;
  const others = { 'an old page': oldPage, 'one request': `requests/${old?.request_id}?`, facets: 'facets?' };

  console.log(
    `Milliseconds over HTTP, in the slowest of ${RANGES.join(', ')}; the target is ${TARGET_MS} at a million rows`,
  );
  console.table(table);
  for (const [name, query] of Object.entries(others)) console.log(`${name}: ${await timeQuery(query)} ms`);
  console.log(`the first query, which starts the reader: ${Math.round(first)} ms`);
}

/** Rounds with and without the dearest queries take turns, so that a change in the machine's load falls on both. */
async function measureRelay(client: Client, admin: Client): Promise<void> {
  const call = pacedCall(1, 0);
  const round = async () => {
    const times = [];
    for (let sent = 0; sent < CALLS_PER_ROUND; sent++) {
      times.push((await timeCall(client, call)).firstTokenMs);
      await sleep(2);
    }
    return times;
  };
  const roundBesideQueries = async () => {
    let done = false;
    const keepQuerying = async () => {
      while (!done) for (const route of ROUTES) await get(admin, `${route}?range=year&outcome=ok`);
    };
    const stop = () => {
      done = true;
    };
    return (await Promise.all([round().finally(stop), keepQuerying()]))[0];
  };

  await round();
  const quiet: number[] = [];
  const busy: number[] = [];
  for (let turn = 0; turn < LATENCY_ROUNDS; turn++) {
    quiet.push(...(await round()));
    busy.push(...(await roundBesideQueries()));
  }
  const describe = (times: number[]) => ({ p50: +median(times).toFixed(2), p99: +quantile(times, 0.99).toFixed(2) });
  console.log('Milliseconds to the first token through the relay');
  console.table({ 'no queries': describe(quiet), 'queries without pause': describe(busy) });
}

async function measureExport(admin: Client): Promise<void> {
  const { requests } = JSON.parse(await get(admin, 'totals?range=7d'));
  for (const format of ['csv', 'json']) {
    const ms = await timed(async () => {
      const path = `/v1/usage/export?range=7d&tz=${ZONE}&format=${format}`;
      for await (const _ of (await admin.request({ method: 'GET', path })).body);
    });
    console.log(`${format} export of ${requests} rows: ${Math.round((requests / ms) * 1000)} rows a second`);
  }
}
