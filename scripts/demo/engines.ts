import { randomInt } from 'node:crypto';
import { completion, DONE, delta, finish, usageFrame, usageOf } from '../../proxy-core/testing/chat-frames';
import { type Answer, type EngineRequest, FakeEngine } from '../../proxy-core/testing/fake-engine';

/** Prices are made up, in USD per million tokens: input, cached, output. */
const BACKENDS = [
  { id: 'workstation', kind: 'vllm', model: 'demo-coder', tokenMs: 12, price: '0.1,0.02,0.4' },
  { id: 'laptop', kind: 'ollama', model: 'demo-small', tokenMs: 30, price: '0,0,0' },
  { id: 'cloud', kind: 'openai', model: 'demo-large', tokenMs: 18, price: '3,0.3,15' },
];
const WORDS = 'No model wrote this answer: the demo plays it, one word for each token.'.split(' ');
const ONE_FAILURE_IN = 100;

export const MODELS = BACKENDS.map(({ id, model }) => `${id}/${model}`);

function answer({ body, bytes }: EngineRequest, tokenMs: number): Answer {
  if (randomInt(ONE_FAILURE_IN) === 0) return { status: 500, json: { error: { message: 'A staged failure' } } };
  const words = Array.from({ length: randomInt(20, 240) }, (_, index) => `${WORDS[index % WORDS.length]} `);
  const prompt = Math.ceil(bytes.length / 4);
  const cached = { prompt_tokens_details: { cached_tokens: randomInt(prompt) } };
  const delay = randomInt(80, 700);
  if (!body.stream) {
    return { delay, json: completion({ content: words.join('') }, 'stop', usageOf(prompt, words.length, cached)) };
  }
  const frames = words.flatMap((content) => [delta({ content }), tokenMs]);
  return { delay, steps: [...frames, finish('stop'), usageFrame(prompt, words.length, cached), DONE] };
}

/** Starts a fake engine for each backend, and gives the variables that describe them. */
export async function startEngines(): Promise<NodeJS.ProcessEnv> {
  const env: NodeJS.ProcessEnv = { TANDEM_BACKENDS: BACKENDS.map(({ id }) => id).join() };
  for (const [index, { id, kind, model, tokenMs, price }] of BACKENDS.entries()) {
    const engine = await FakeEngine.start({ models: [model], record: false });
    engine.script = (request) => answer(request, tokenMs);
    const prefix = `TANDEM_BACKEND_${id.toUpperCase()}`;
    env[`${prefix}_KIND`] = kind;
    env[`${prefix}_URL`] = engine.url;
    // The fake engine speaks only chat completions.
    env[`${prefix}_PROTOCOLS`] = 'translate';
    if (id === 'cloud') env[`${prefix}_KEY`] = 'sk-demo-opens-nothing';
    env[`TANDEM_PRICE_${index + 1}`] = `${id}/${model}=${price}`;
  }
  return env;
}
