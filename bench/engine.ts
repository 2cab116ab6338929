// The fake engine as a process. A request's first bytes say what to answer, so that no body has to be parsed.
// Given a folder with key.pem and cert.pem, it speaks TLS too, on the port that /tls names.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { sseEvent } from '../proxy-core/protocols/sse';
import { completion, DONE, delta, finish, toolCall, usageFrame } from '../proxy-core/testing/chat-frames';
import { type Answer, type EngineRequest, FakeEngine, type Step } from '../proxy-core/testing/fake-engine';

const ROLE = delta({ role: 'assistant', content: '' });
const WORD = delta({ content: ' word' });
const ending = (reason: string, tokens: number): string => finish(reason) + usageFrame(250, tokens) + DONE;

function* paced(frames: number, gapMs: number): Generator<Step> {
  const start = performance.now();
  yield ROLE;
  for (let frame = 1; frame <= frames; frame++) {
    yield WORD;
    yield Math.max(0, start + frame * gapMs - performance.now());
  }
  yield ending('stop', frames);
}

function longCall(bytes: number): Answer {
  const lines = Array.from({ length: bytes / 40 }, (_, line) =>
    ` word ${((line * 2_654_435_761) % 1e9).toString(36)} = value(${line});\\n`.padStart(40),
  );
  const pieces = lines.map((text) => delta({ tool_calls: [{ index: 0, function: { arguments: text } }] }));
  const closing = delta({ tool_calls: [{ index: 0, function: { arguments: '"}' } }] });
  return {
    steps: [
      ROLE +
        toolCall(0, 'call_1', 'write', '{"text":"') +
        pieces.join('') +
        closing +
        ending('tool_calls', lines.length),
    ],
  };
}

function embeddings(count: number): Answer {
  const embedding = Array.from({ length: 1536 }, (_, index) => Math.sin(index) / 10);
  const data = Array.from({ length: count }, (_, index) => ({ object: 'embedding', index, embedding }));
  const body = Buffer.from(JSON.stringify({ model: ' word', data, usage: { prompt_tokens: count } }));
  return { headers: { 'content-type': 'application/json' }, steps: [body] };
}

const usage = { input_tokens: 250, output_tokens: 4 };
const AT_ONCE: Record<string, string> = {
  '/v1/chat/completions': ROLE + WORD.repeat(4) + ending('stop', 4),
  '/v1/messages':
    sseEvent({ type: 'message_start', message: { model: 'm', usage } }) +
    sseEvent({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: ' word' } }).repeat(4) +
    sseEvent({ type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage }) +
    sseEvent({ type: 'message_stop' }),
  '/v1/responses':
    sseEvent({ type: 'response.created', response: { model: 'm' } }) +
    sseEvent({ type: 'response.output_text.delta', output_index: 0, delta: ' word' }).repeat(4) +
    sseEvent({ type: 'response.completed', response: { usage } }),
};

const built = new Map<string, Answer>();

function answer({ bytes, path }: EngineRequest): Answer {
  const [order, name, size, gap] = /(paced|call|embed):(\d+)(?:x(\d+))?/.exec(bytes.toString('latin1', 0, 300)) ?? [];
  if (name === 'paced') return { steps: paced(Number(size), Number(gap)) };
  if (order) {
    const large = built.get(order) ?? (name === 'call' ? longCall : embeddings)(Number(size));
    built.set(order, large);
    return large;
  }
  const isQuestion = bytes.length < 8000 && bytes.includes('"structured_outputs"');
  return isQuestion ? { json: completion({ content: 'code_edit' }) } : { steps: [AT_ONCE[path] ?? ''] };
}

async function serveTls(engine: FakeEngine, folder: string): Promise<void> {
  const [key, cert] = ['key.pem', 'cert.pem'].map((file) => readFileSync(join(folder, file)));
  const server = createServer({ key, cert, noDelay: true }, (socket) => {
    socket
      .on('error', () => {})
      .pipe(connect({ port: engine.port, host: '127.0.0.1', noDelay: true }))
      .pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  engine.pages.set('/tls', { json: (server.address() as AddressInfo).port });
}

async function main(): Promise<void> {
  const engine = await FakeEngine.start({ record: false });
  engine.script = answer;
  const hundred = (backend: number) =>
    Array.from({ length: 100 }, (_, model) => ({ id: `org-${backend}/model-${model}` }));
  for (let backend = 0; backend < 50; backend++)
    engine.pages.set(`/many/${backend}/v1/models`, { json: { data: hundred(backend) } });
  if (process.argv[2]) await serveTls(engine, process.argv[2]);
  console.log(engine.url);
}

void main();
