import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import { median, pacedCall, timeCall } from './load';
import { cpuMicros, type Served, startEngine, startOurs } from './processes';

const LANES = 256;
const FRAMES = 250;
const FRAME_GAP_MS = 40;
const ROUNDS = 3;

/** The relay runs on the process's first thread. */
const relayMicros = ({ pid }: Served): number =>
  Number.parseInt(readFileSync(`/proc/${pid}/task/${pid}/schedstat`, 'utf8'), 10) / 1000;

/** Polls as the screen does. */
async function watch(served: Served, until: Promise<unknown>): Promise<void> {
  let lanes = 0;
  while (await Promise.race([sleep(1000, true), until.then(() => false)])) {
    const view = (await (await fetch(`${served.origin}/v1/dashboard/parallel`)).json()) as { lanes: unknown[] };
    lanes = Math.max(lanes, view.lanes.length);
  }
  if (lanes < LANES) throw new Error(`The view showed only ${lanes} lanes.`);
}

/** What the Parallel view costs the proxy at 256 lanes: two proxies take turns, and only one is ever watched. */
export async function run(): Promise<void> {
  const engine = await startEngine();
  const start = async (name: 'unwatched' | 'watched') => {
    const served = await startOurs(engine);
    return { name, served, client: new Pool(served.origin), relay: [] as number[], all: [] as number[] };
  };
  const proxies = [await start('unwatched'), await start('watched')];

  for (let round = 0; round <= ROUNDS; round++) {
    for (const { name, served, client, relay, all } of proxies) {
      const before = { relay: relayMicros(served), all: cpuMicros(served) };
      const streams = Promise.all(
        Array.from({ length: LANES }, () => timeCall(client, pacedCall(FRAMES, FRAME_GAP_MS))),
      );
      await Promise.all([streams, name === 'watched' && watch(served, streams)]);
      relay.push(relayMicros(served) - before.relay);
      all.push(cpuMicros(served) - before.all);
    }
  }

  // The first round warms up, and proves that frames are tokens.
  const perFrame = (micros: number[]) => Number((median(micros.slice(1)) / (LANES * FRAMES)).toFixed(1));
  const rows = proxies.map(({ name, relay, all }) => [
    name,
    { "relay's thread": perFrame(relay), 'all threads': perFrame(all) },
  ]);
  console.log(`CPU µs a frame, at ${LANES} lanes`);
  console.table(Object.fromEntries(rows));
  await Promise.all(proxies.map(({ client }) => client.close()));
  await Promise.all([engine, ...proxies.map(({ served }) => served)].map((served) => served.stop()));
}
