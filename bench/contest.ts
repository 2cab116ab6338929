import { Pool } from 'undici';
import { type Call, chatCall, median, pacedCall, quantile, requestsPerSecond, rounded, timeCall } from './load';
import { cpuMicros, peakMegabytes, type Served } from './processes';

export class Contender {
  readonly client: Pool;

  constructor(
    readonly name: string,
    readonly served: Served,
    private readonly headers: Record<string, string> = {},
  ) {
    this.client = new Pool(served.origin);
  }

  addressed(call: Call): Call {
    return { ...call, headers: { ...call.headers, ...this.headers } };
  }

  time(call: Call) {
    return timeCall(this.client, this.addressed(call));
  }

  async stop(): Promise<void> {
    await this.client.close();
    await this.served.stop();
  }
}

const TURN_MS = 40;
const STREAMS = 64;
const FRAMES = 100;
const FRAME_GAP_MS = 20;
/** One turn's figure moves by a third, with how the system happens to schedule the three processes. */
const CPU_TURNS = 11;
const PAIRED_TURNS = 5;

/** Contenders take short turns, so that a change in the machine's load falls on all alike. */
async function inTurns<Result>(
  contenders: readonly Contender[],
  rounds: number,
  measure: (contender: Contender) => Promise<Result>,
): Promise<Result[][]> {
  const results = contenders.map((): Result[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) results[index]?.push(await measure(contender));
  }
  return results;
}

/** One request at a time. The first quarter of the turns only warms up. */
export async function firstTokenTimes(contenders: readonly Contender[], call: Call, rounds = 40): Promise<number[][]> {
  const results = await inTurns(contenders, rounds, async (contender) => {
    const times: number[] = [];
    for (const start = performance.now(); performance.now() - start < TURN_MS; ) {
      times.push((await contender.time(call)).firstTokenMs);
    }
    return times;
  });
  return results.map((turns) => turns.slice(rounds / 4).flat());
}

async function cpuPerFrame(contender: Contender): Promise<number> {
  const before = cpuMicros(contender.served);
  await Promise.all(Array.from({ length: STREAMS }, () => contender.time(pacedCall(FRAMES, FRAME_GAP_MS))));
  return (cpuMicros(contender.served) - before) / (STREAMS * FRAMES);
}

/** Both at once, so that they share whatever the machine does meanwhile. */
async function cpuRatio(contender: Contender, yardstick: Contender): Promise<number> {
  if (contender === yardstick) return 1;
  const [own, other] = await Promise.all([cpuPerFrame(contender), cpuPerFrame(yardstick)]);
  return own / other;
}

/** The headline figures of each proxy, and their ratios to the first one's. */
export async function holdContest(direct: Contender, proxies: readonly Contender[]): Promise<void> {
  const all = [direct, ...proxies];
  const figures = new Map<string, number[]>();

  const small = chatCall(1024);
  const rates = await inTurns(proxies, 6, (proxy) => requestsPerSecond(proxy.client, proxy.addressed(small), 16, 1000));
  figures.set(
    'requests a second, 16 clients',
    rates.map((turns) => median(turns.slice(1))),
  );

  // An engine sends its first token ahead of the rest. A whole answer in one read is the harder case for a meter.
  const ahead = { user: 'paced:1x1' };
  const calls = {
    '1 KB': chatCall(1024, ahead),
    '400 KB': chatCall(400 * 1024, ahead),
    '1 KB, answer in one read': small,
  };
  for (const [size, call] of Object.entries(calls)) {
    const times = await firstTokenTimes(all, call, 60);
    for (const [name, share] of Object.entries({ median: 0.5, p99: 0.99 })) {
      const [unproxied = 0, ...proxied] = times.map((each) => quantile(each, share));
      figures.set(
        `added first-token ms, ${size}, ${name}`,
        proxied.map((ms) => ms - unproxied),
      );
    }
  }
  figures.set('CPU µs a frame', (await inTurns(proxies, CPU_TURNS, cpuPerFrame)).map(median));
  const paired = await inTurns(proxies, PAIRED_TURNS, (proxy) => cpuRatio(proxy, proxies[0] ?? proxy));
  figures.set('CPU a frame, side by side with the first', paired.map(median));
  figures.set(
    'peak MB, main process',
    proxies.map(({ served }) => peakMegabytes(served)),
  );

  const cell = (value: number, first = value): string =>
    first > 0 ? `${rounded(value)} (${rounded(value / first)}×)` : `${rounded(value)}`;
  const rowOf = (values: number[]) =>
    Object.fromEntries(values.map((value, at) => [proxies[at]?.name, cell(value, values[0])]));
  console.table(Object.fromEntries([...figures].map(([figure, values]) => [figure, rowOf(values)])));
}
