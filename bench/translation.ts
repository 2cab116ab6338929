import { setImmediate } from 'node:timers/promises';
import { PLAIN_DIALECT } from '../proxy-core/backends/kinds/kind';
import { JsonBody } from '../proxy-core/protocols/json-body';
import { translateMessages } from '../proxy-core/protocols/messages/translate';
import { translateResponses } from '../proxy-core/protocols/responses/translate';
import { messagesRequest, responsesRequest } from '../proxy-core/testing/agent-requests';
import { DONE, delta, finish, usageFrame } from '../proxy-core/testing/chat-frames';
import { FakeEngine, type Step } from '../proxy-core/testing/fake-engine';
import { atOnce } from '../proxy-core/testing/translated';
import { median, rounded } from './load';
import { cpuMicros, type Served, startOurs } from './processes';

function elapsedMs(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Bytes in and bytes out on both sides, in alternating rounds. */
function requestCosts() {
  const target = { model: 'm', dialect: PLAIN_DIALECT, askUsage: true };
  const apis = [
    ['Messages', translateMessages, messagesRequest],
    ['Responses', translateResponses, responsesRequest],
  ] as const;
  return apis.map(([api, translate, requestOf]) => {
    const bytes = Buffer.from(JSON.stringify(requestOf({ turns: 107, tools: 20 })));
    const body = JsonBody.parse(bytes);
    const rounds = Array.from({ length: 300 }, () => ({
      bare: elapsedMs(() => Buffer.from(JSON.stringify(JSON.parse(bytes.toString())))),
      translated: elapsedMs(() => atOnce(translate(body, target))),
    }));
    const bare = median(rounds.map((round) => round.bare));
    const translated = median(rounds.map((round) => round.translated));
    return {
      request: `${api}, ${Math.round(bytes.length / 1000)} KB`,
      'parse + stringify, ms': rounded(bare),
      'translation, ms': rounded(translated),
      'ratio (at most 1.5)': rounded(translated / bare),
    };
  });
}

const FRAMES_PER_ANSWER = 2000;
const HI = [{ role: 'user', content: 'Hi' }];
const ROUTES = [
  { api: 'Chat, relayed', path: '/v1/chat/completions', fields: { messages: HI }, ending: '[DONE]' },
  { api: 'Messages', path: '/v1/messages', fields: { messages: HI, max_tokens: 4000 }, ending: 'message_stop' },
  { api: 'Responses', path: '/v1/responses', fields: { input: HI }, ending: 'response.completed' },
];
/** A read per frame is how models stream. Bursts hide the sockets' share, and so are the harder case. */
const PACES = [
  { framesPerWrite: 1, answers: 10 },
  { framesPerWrite: 100, answers: 50 },
];

function answerSteps(framesPerWrite: number): Step[] {
  const write = delta({ content: ' word' }).repeat(framesPerWrite);
  const writes = Array.from({ length: FRAMES_PER_ANSWER / framesPerWrite }, () => [write, () => setImmediate()]);
  return [...writes.flat(), finish('stop'), usageFrame(10, FRAMES_PER_ANSWER), DONE];
}

async function microsPerFrame(app: Served, route: (typeof ROUTES)[number], answers: number): Promise<number> {
  const before = cpuMicros(app);
  for (let answer = 0; answer < answers; answer++) {
    const body = JSON.stringify({ model: 'b/m', stream: true, ...route.fields });
    const text = await (await fetch(app.origin + route.path, { method: 'POST', body })).text();
    if (!text.includes(route.ending)) throw new Error(`${route.path} did not finish: ${text.slice(-300)}`);
  }
  return (cpuMicros(app) - before) / (answers * FRAMES_PER_ANSWER);
}

async function frameCosts(app: Served, engine: FakeEngine) {
  const rows = [];
  for (const { framesPerWrite, answers } of PACES) {
    engine.script = { steps: answerSteps(framesPerWrite) };
    const series = ROUTES.map((route) => ({ route, samples: [] as number[] }));
    for (let round = 0; round < 4; round++) {
      for (const { route, samples } of series) samples.push(await microsPerFrame(app, route, answers));
    }
    // The first round warms up.
    const costs = series.map(({ route, samples }) => ({ api: route.api, micros: median(samples.slice(1)) }));
    for (const { api, micros } of costs) {
      const ratio = rounded(micros / (costs[0]?.micros ?? Number.NaN));
      rows.push({
        api,
        'frames a write': framesPerWrite,
        'CPU a frame, µs': rounded(micros),
        'ratio (at most 2)': ratio,
      });
    }
  }
  return rows;
}

export async function run(): Promise<void> {
  console.table(requestCosts());
  const engine = await FakeEngine.start({ record: false });
  const app = await startOurs({ origin: new URL(engine.url).origin }, { TANDEM_BACKEND_B_KIND: 'generic' });
  console.table(await frameCosts(app, engine));
  await app.stop();
  await engine.close();
}
