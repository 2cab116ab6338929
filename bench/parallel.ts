import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import type { ParallelView } from '../proxy-core/contract/parallel';
import { median, pacedCall, timeCall } from './load';
import { cpuMicros, type Served, startEngine, startOurs } from './processes';

const LANES = 256;
const FRAMES = 250;
const FRAME_GAP_MS = 40;
const ROUNDS = 3;

/** Polls as the screen does, and gives each poll's time while all lanes run. */
async function watch(served: Served, until: Promise<unknown>): Promise<number[]> {
  let over = false;
  void until.finally(() => {
    over = true;
  });
  const times: number[] = [];
  for (; !over; await sleep(1000)) {
    const start = performance.now();
    const view = (await (await fetch(`${served.origin}/v1/dashboard/parallel`)).json()) as ParallelView;
    if (view.states.writing === LANES) times.push(performance.now() - start);
  }
  return times;
}

/** What the Parallel view costs the proxy at 256 lanes: two proxies take turns, and only one is ever watched. */
export async function run(): Promise<void> {
  const engine = await startEngine();
  const start = async (watched: boolean) => {
    const served = await startOurs(engine);
    return { watched, served, client: new Pool(served.origin), cpu: [] as number[], polls: [] as number[] };
  };
  const proxies = [await start(false), await start(true)];

  // The first round warms up, and proves that frames are tokens.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const { watched, served, client, cpu, polls } of proxies) {
      const before = cpuMicros(served);
      const streams = Promise.all(
        Array.from({ length: LANES }, () => timeCall(client, pacedCall(FRAMES, FRAME_GAP_MS))),
      );
      const [times] = await Promise.all([watched ? watch(served, streams) : [], streams]);
      if (round === 0) continue;
      cpu.push((cpuMicros(served) - before) / (LANES * FRAMES));
      polls.push(...times);
    }
  }

  const rows = proxies.map(({ watched, cpu, polls }) => [
    watched ? 'watched' : 'unwatched',
    {
      'CPU µs a frame': Number(median(cpu).toFixed(1)),
      ...(watched && { 'ms a poll': Number(median(polls).toFixed(1)) }),
    },
  ]);
  console.table(Object.fromEntries(rows));
  await Promise.all(proxies.map(({ client }) => client.close()));
  await Promise.all([engine, ...proxies.map(({ served }) => served)].map((served) => served.stop()));
}
