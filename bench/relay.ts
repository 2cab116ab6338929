import { Pool } from 'undici';
import { type Call, median, pacedCall, quantile, requestsPerSecond, timeCall } from './load';
import { cpuMicros, peakMegabytes, type Served, startEngine, startOurs, startPipe } from './processes';

interface Contender {
  name: string;
  served: Served;
  client: Pool;
}

const CODE_LINE = '  const total = items.filter((item) => item.kind === "paid").reduce(add, 0); // in micros\n';
const STREAMS = 64;
const FRAMES = 100;
const FRAME_GAP_MS = 20;

/** A conversation of about `bytes`, in messages of 2 KB at most, with the quotes and line breaks of source code. */
function chatCall(bytes: number): Call {
  const content = CODE_LINE.repeat(Math.min(bytes - 100, 2000) / CODE_LINE.length);
  const count = Math.max(1, Math.round(bytes / JSON.stringify(content).length));
  const messages = Array.from({ length: count }, (_, turn) => ({ role: turn % 2 ? 'assistant' : 'user', content }));
  return { path: '/v1/chat/completions', body: Buffer.from(JSON.stringify({ model: 'b/m', stream: true, messages })) };
}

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

async function firstTokenTimes(contenders: readonly Contender[], call: Call, perTurn: number): Promise<number[][]> {
  const turn = async ({ client }: Contender): Promise<number[]> => {
    const times: number[] = [];
    while (times.length < perTurn) times.push((await timeCall(client, call)).firstTokenMs);
    return times;
  };
  await inTurns(contenders, 5, turn);
  return (await inTurns(contenders, 30, turn)).map((turns) => turns.flat());
}

async function cpuPerFrame({ served, client }: Contender): Promise<number> {
  const before = cpuMicros(served);
  await Promise.all(Array.from({ length: STREAMS }, () => timeCall(client, pacedCall(FRAMES, FRAME_GAP_MS))));
  return (cpuMicros(served) - before) / (STREAMS * FRAMES);
}

export async function run(): Promise<void> {
  const engine = await startEngine();
  const servers = { direct: engine, pipe: await startPipe(engine), ours: await startOurs(engine) };
  const contenders = Object.entries(servers).map(([name, served]) => ({
    name,
    served,
    client: new Pool(served.origin),
  }));
  const table: Record<string, Record<string, number>> = {};
  const report = (figure: string, values: number[]): void => {
    const [direct = 0, pipe = 0, ours = 0] = values;
    const row = { direct, pipe, ours, 'ours / pipe': ours / pipe };
    table[figure] = Object.fromEntries(
      Object.entries(row).map(([name, value]) => [name, Number(value.toPrecision(3))]),
    );
  };

  const small = chatCall(1024);
  const rates = await inTurns(contenders, 6, ({ client }) => requestsPerSecond(client, small, 16, 1000));
  report(
    'requests a second, 16 clients',
    rates.map((turns) => median(turns.slice(1))),
  );

  for (const [size, call, perTurn] of [
    ['1 KB', small, 100],
    ['400 KB', chatCall(400 * 1024), 20],
  ] as const) {
    const times = await firstTokenTimes(contenders, call, perTurn);
    for (const [name, share] of [
      ['median', 0.5],
      ['p99', 0.99],
    ] as const) {
      const [direct = 0, ...proxies] = times.map((each) => quantile(each, share));
      report(`added first-token ms, ${size}, ${name}`, [0, ...proxies.map((ms) => ms - direct)]);
    }
  }

  report('CPU µs a frame', [0, ...(await inTurns(contenders.slice(1), 3, cpuPerFrame)).map(median)]);
  report('peak MB', [0, ...contenders.slice(1).map(({ served }) => peakMegabytes(served))]);
  console.table(table);

  await Promise.all(contenders.map(({ client }) => client.close()));
  await Promise.all(contenders.map(({ served }) => served.stop()));
}
