import type { Dispatcher } from 'undici';

export interface Call {
  path: string;
  body: Buffer;
  headers?: Record<string, string>;
}

export interface Timing {
  firstTokenMs: number;
  totalMs: number;
  /** The longest wait between two reads. */
  longestGapMs: number;
}

const TOKEN = Buffer.from(' word');
const CODE_LINE = '  const total = items.filter((item) => item.kind === "paid").reduce(add, 0); // in micros\n';

/** One request. Rejects unless it succeeds and brings a token, so that a fast error cannot pass for speed. */
export function timeCall(client: Dispatcher, { path, body, headers }: Call): Promise<Timing> {
  return new Promise((resolve, reject) => {
    const start = performance.now();
    let firstTokenMs: number | undefined;
    let status = 0;
    let lastReadAt: number | undefined;
    let longestGapMs = 0;
    client.dispatch(
      { method: 'POST', path, body, headers: { 'content-type': 'application/json', ...headers } },
      {
        onRequestStart() {},
        onResponseStart(_, code) {
          status = code;
        },
        onResponseData(_, chunk) {
          const now = performance.now();
          longestGapMs = Math.max(longestGapMs, now - (lastReadAt ?? now));
          lastReadAt = now;
          if (firstTokenMs === undefined && chunk.includes(TOKEN)) firstTokenMs = now - start;
        },
        onResponseEnd() {
          if (status === 200 && firstTokenMs !== undefined)
            resolve({ firstTokenMs, totalMs: performance.now() - start, longestGapMs });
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

export function callOf(request: object, path = '/v1/chat/completions'): Call {
  return { path, body: Buffer.from(JSON.stringify({ model: 'b/m', stream: true, ...request })) };
}

/** A conversation of about `bytes`, in messages of 2 KB at most, with the quotes and line breaks of source code. */
export function chatCall(bytes: number, fields: object = {}): Call {
  const content = CODE_LINE.repeat(Math.min(bytes - 100, 2000) / CODE_LINE.length);
  const count = Math.max(1, Math.round(bytes / JSON.stringify(content).length));
  return callOf({
    ...fields,
    messages: Array.from({ length: count }, (_, turn) => ({ role: turn % 2 ? 'assistant' : 'user', content })),
  });
}

/** A request that the benchmark's engine answers with `frames` words, one every `gapMs`. */
export function pacedCall(frames: number, gapMs: number): Call {
  return callOf({ messages: [{ role: 'user', content: `paced:${frames}x${gapMs}` }] });
}

export function quantile(values: readonly number[], share: number): number {
  return [...values].sort((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? Number.NaN;
}

export const median = (values: readonly number[]): number => quantile(values, 0.5);

export const rounded = (value: number): number => Number(value.toPrecision(3));
