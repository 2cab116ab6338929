import { Agent } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { ASK, CHAT, oneBackend } from '../testing/one-backend';
import { rawResponse } from '../testing/raw-http';

const chunked = { 'transfer-encoding': 'chunked' };
const gzip = { 'content-encoding': 'gzip' };

test.each([0, 300_000])('one connection serves every form of upload, and goes on after refusals (%i)', async (size) => {
  const { engine, proxy } = await oneBackend();
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  onTestFinished(() => agent.destroy());
  const body = JSON.stringify({ ...ASK, padding: 'x'.repeat(size) });
  const stored = gzipSync(body, { level: 0 });
  const uploads = [
    [{}, body, 200],
    [{}, `]${body}`, 400],
    [chunked, body, 200],
    [gzip, body, 400],
    [gzip, stored, 200],
    [gzip, stored.subarray(0, -12), 400],
    [{ ...gzip, ...chunked }, stored, 200],
    [{ 'content-encoding': 'lz4' }, body, 415],
    [{ expect: '100-continue' }, body, 200],
    [{ 'x-api-key': 'tdm-made-up-0123456789' }, body, 401],
    [chunked, '', 400],
    [{}, body, 200],
  ];
  const sockets = new Set();
  for (const [headers, bytes, status] of uploads) {
    const response = await rawResponse(proxy.url + CHAT, { method: 'POST', agent, headers }, bytes);
    sockets.add(response.socket);
    expect(response.statusCode, await text(response)).toBe(status);
  }
  expect(sockets.size).toBe(1);
  expect(engine.requests.map(({ bytes }) => String(bytes) === body)).toEqual(Array(6).fill(true));
});
