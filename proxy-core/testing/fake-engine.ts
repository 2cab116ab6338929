import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { asObject, type JsonObject, parseObject } from '../protocols/json';
import { completion, DONE, delta, finish, usageFrame } from './chat-frames';

export interface EngineRequest {
  method: string;
  /** With its query. */
  path: string;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
  /** Parsed on first use. */
  readonly body: JsonObject;
  /** Resolves when the answer has ended or its connection has closed. */
  closed: Promise<void>;
}

/** Bytes to write, milliseconds to wait, or something to do or wait for. */
export type Step = string | Buffer | number | ((response: ServerResponse) => unknown);

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  /** Milliseconds before the headers. */
  delay?: number;
  /** A body that is not a stream. Give this or `steps`. */
  json?: unknown;
  steps?: Iterable<Step>;
}

export type Script = Answer | ((request: EngineRequest) => Answer | Promise<Answer>);

/** A step that drops the connection. */
export const RESET: Step = async (response) => {
  await sleep(20);
  response.socket?.resetAndDestroy();
};
/** A step that keeps silent until the other side leaves. */
export const HANG: Step = (response) => response.destroyed || once(response, 'close');

/** Says "Hello there" for 10 prompt and 2 completion tokens, streamed if asked. */
export function hello({ body }: EngineRequest): Answer {
  if (!body.stream) return { json: completion({ content: 'Hello there' }) };
  const usage = asObject(body.stream_options).include_usage ? [usageFrame(10, 2)] : [];
  const words = [delta({ content: 'Hello' }), delta({ content: ' there' })];
  return { steps: [delta({ role: 'assistant', content: '' }), ...words, finish('stop'), ...usage, DONE] };
}

export interface FakeEngineOptions {
  /** Ids, or whole entries of the model list. */
  models?: (string | JsonObject)[];
  /** Answers 401 to any other key. */
  key?: string;
  port?: number;
  /** False keeps `requests` empty, for runs under load. */
  record?: boolean;
}

/** A scriptable backend on a real loopback socket, shared by every suite. */
export class FakeEngine {
  /** Every POST so far. */
  readonly requests: EngineRequest[] = [];
  models: (string | JsonObject)[];
  /** Answers a POST when nothing is queued. */
  script: Script = hello;
  /** Answers to GET, by path; they replace the model list too. */
  readonly pages = new Map<string, Script>();
  private readonly queue: Script[] = [];
  private readonly server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    const chunks: Buffer[] = [];
    request.on('data', (chunk: Buffer) => chunks.push(chunk));
    request.on('end', () => void this.serve(describe(request, Buffer.concat(chunks), response), response));
  });
  port = 0;

  private constructor(private readonly options: FakeEngineOptions) {
    this.models = options.models ?? ['m'];
  }

  static async start(options: FakeEngineOptions = {}): Promise<FakeEngine> {
    const engine = new FakeEngine(options);
    await once(engine.server.listen({ port: options.port ?? 0, host: '127.0.0.1', backlog: 2048 }), 'listening');
    engine.port = (engine.server.address() as AddressInfo).port;
    return engine;
  }

  get url(): string {
    return `http://127.0.0.1:${this.port}/v1`;
  }

  /** Queues one answer for each of the next POSTs. */
  next(...scripts: Script[]): void {
    this.queue.push(...scripts);
  }

  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
  }

  private async serve(request: EngineRequest, response: ServerResponse): Promise<void> {
    if (request.method === 'POST' && this.options.record !== false) this.requests.push(request);
    const script = this.scriptFor(request);
    await play(typeof script === 'function' ? await script(request) : script, response);
  }

  private scriptFor({ method, path, headers }: EngineRequest): Script {
    const { key } = this.options;
    if (key && headers.authorization !== `Bearer ${key}` && headers['x-api-key'] !== key) {
      return { status: 401, json: { error: { message: 'Incorrect API key', code: 'invalid_api_key' } } };
    }
    if (method === 'POST') return this.queue.shift() ?? this.script;
    const [pathname = ''] = path.split('?');
    const page = this.pages.get(pathname);
    if (page) return page;
    if (pathname !== '/v1/models') return { status: 404, json: { error: { message: 'Not found' } } };
    const data = this.models.map((model) => (typeof model === 'string' ? { id: model, object: 'model' } : model));
    return { json: { object: 'list', data } };
  }
}

function describe(request: IncomingMessage, bytes: Buffer, response: ServerResponse): EngineRequest {
  let body: JsonObject | undefined;
  return {
    method: request.method ?? '',
    path: request.url ?? '',
    headers: request.headers,
    bytes,
    get body() {
      body ??= parseObject(bytes.toString()) ?? {};
      return body;
    },
    closed: new Promise((resolve) => response.once('close', resolve)),
  };
}

async function play(answer: Answer, response: ServerResponse): Promise<void> {
  if (answer.delay) await sleep(answer.delay, undefined, { ref: false });
  const type = answer.steps ? 'text/event-stream' : 'application/json';
  response.writeHead(answer.status ?? 200, { 'content-type': type, ...answer.headers });
  if (!answer.steps) return void response.end(JSON.stringify(answer.json));
  for (const step of answer.steps) {
    if (response.destroyed) return;
    if (typeof step === 'string' || Buffer.isBuffer(step)) {
      if (!response.write(step)) await new Promise((resolve) => response.write('', resolve));
      continue;
    }
    response.flushHeaders();
    await (typeof step === 'number' ? sleep(step) : step(response));
  }
  response.end();
}
