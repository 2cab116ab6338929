import { randomBytes } from 'node:crypto';
import { messagesRequest } from '../proxy-core/testing/agent-requests';
import { Contender } from './contest';
import { type Call, callOf, median, pacedCall, rounded } from './load';
import { peakMegabytes, startEngine, startOurs, startPipe } from './processes';

const REPEATS = 5;
const NEIGHBOUR_GAP_MS = 5;
const base64 = (megabytes: number): string => randomBytes(megabytes * 750_000).toString('base64');
const user = (content: unknown) => [{ role: 'user', content }];
const WRITE = { name: 'write', parameters: { type: 'object', properties: { text: { type: 'string' } } } };

const image = (megabytes: number): Call =>
  callOf({ messages: user([{ type: 'image_url', image_url: { url: `data:image/png;base64,${base64(megabytes)}` } }]) });
const imageBlock = (megabytes: number): Call => {
  const source = { type: 'base64', media_type: 'image/png', data: base64(megabytes) };
  return callOf({ max_tokens: 9, messages: user([{ type: 'image', source }]) }, '/v1/messages');
};
const session = (turns: number): Call =>
  callOf({ ...messagesRequest({ turns, tools: 20 }), model: 'b/m' }, '/v1/messages');
const embeddings = (count: number): Call => callOf({ stream: false, input: `embed:${count}` }, '/v1/embeddings');
const longCall = (bytes: number): Call =>
  callOf({ messages: user(`call:${bytes}`), tools: [{ type: 'function', function: WRITE }] });

const CASES: [string, NodeJS.ProcessEnv, Call, Call][] = [
  ['image of 20 MB', {}, image(2), image(20)],
  ['the same, translated', { TANDEM_BACKEND_B_PROTOCOLS: 'translate' }, imageBlock(2), imageBlock(20)],
  ['the same, conductor on', { TANDEM_BACKEND_B_HARNESS: 'on' }, image(2), image(20)],
  ['text of 4 MB, translated', { TANDEM_BACKEND_B_PROTOCOLS: 'translate' }, session(107), session(1100)],
  ['the same text, conductor on', { TANDEM_BACKEND_B_HARNESS: 'on' }, session(107), session(1100)],
  ['1,000 embeddings, 32 MB', {}, embeddings(100), embeddings(1000)],
  ['tool call of 1 MB', {}, longCall(100_000), longCall(1_000_000)],
  ['the same call, conductor on', { TANDEM_BACKEND_B_HARNESS: 'on' }, longCall(100_000), longCall(1_000_000)],
];

async function totalMs(contender: Contender, call: Call): Promise<number> {
  const times = [];
  while (times.length < REPEATS) times.push((await contender.time(call)).totalMs);
  return rounded(median(times));
}

/** The longest that a stream with a frame every 5 ms has to wait while the large request passes. */
async function neighbourWaitMs(contender: Contender, call: Call): Promise<number> {
  const waits = [];
  while (waits.length < REPEATS) {
    const neighbour = contender.time(pacedCall(100, NEIGHBOUR_GAP_MS));
    await contender.time(pacedCall(4, NEIGHBOUR_GAP_MS));
    await contender.time(call);
    waits.push((await neighbour).longestGapMs);
  }
  return rounded(median(waits));
}

export async function run(): Promise<void> {
  const engine = await startEngine();
  const pipe = new Contender('pipe', await startPipe(engine));
  const table: Record<string, object> = {};
  for (const [name, env, tenth, whole] of CASES) {
    const ours = new Contender('ours', await startOurs(engine, env));
    table[name] = {
      'pipe, ms': await totalMs(pipe, whole),
      'ours, ms': await totalMs(ours, whole),
      'ours at a tenth, ms': await totalMs(ours, tenth),
      'neighbour waits in the pipe, ms': await neighbourWaitMs(pipe, whole),
      'in ours, ms': await neighbourWaitMs(ours, whole),
      'peak MB': rounded(peakMegabytes(ours.served)),
    };
    await ours.stop();
  }
  console.table(table);
  await pipe.stop();
  await engine.stop();
}
