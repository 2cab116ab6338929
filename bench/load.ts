import type { Dispatcher } from 'undici';

export interface Call {
  path: string;
  body: Buffer;
  headers?: Record<string, string>;
}

export interface Timing {
  firstTokenMs: number;
  totalMs: number;
}

const TOKEN = Buffer.from(' word');

/** One streamed request. Rejects unless it succeeds and brings a token, so that a fast error cannot pass for speed. */
export function timeCall(client: Dispatcher, { path, body, headers }: Call): Promise<Timing> {
  return new Promise((resolve, reject) => {
    const start = performance.now();
    let firstTokenMs: number | undefined;
    let status = 0;
    client.dispatch(
      { method: 'POST', path, body, headers: { 'content-type': 'application/json', ...headers } },
      {
        onRequestStart() {},
        onResponseStart(_, code) {
          status = code;
        },
        onResponseData(_, chunk) {
          if (firstTokenMs === undefined && chunk.includes(TOKEN)) firstTokenMs = performance.now() - start;
        },
        onResponseEnd() {
          if (status === 200 && firstTokenMs !== undefined)
            resolve({ firstTokenMs, totalMs: performance.now() - start });
          else reject(new Error(`${path} answered ${status} without a token`));
        },
        onResponseError: (_, error) => reject(error),
      },
    );
  });
}

/** Keeps `clients` requests in flight for `ms`, and returns how many ended each second. */
export async function requestsPerSecond(client: Dispatcher, call: Call, clients: number, ms: number): Promise<number> {
  const start = performance.now();
  let ended = 0;
  const loops = Array.from({ length: clients }, async () => {
    for (; performance.now() - start < ms; ended++) await timeCall(client, call);
  });
  await Promise.all(loops);
  return (ended / (performance.now() - start)) * 1000;
}

/** A request that the benchmark's engine answers with `frames` words, one every `gapMs`. */
export function pacedCall(frames: number, gapMs: number, path = '/v1/chat/completions'): Call {
  const content = `paced:${frames}x${gapMs}`;
  const prompt =
    path === '/v1/responses' ? { input: content } : { messages: [{ role: 'user', content }], max_tokens: 4096 };
  return { path, body: Buffer.from(JSON.stringify({ model: 'm', stream: true, ...prompt })) };
}

export function quantile(values: readonly number[], share: number): number {
  return [...values].sort((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? Number.NaN;
}

export const median = (values: readonly number[]): number => quantile(values, 0.5);
