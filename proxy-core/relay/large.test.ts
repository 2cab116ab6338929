import { connect, Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DONE, delta, finish } from '../testing/chat-frames';
import { HANG } from '../testing/fake-engine';
import { ASK, ASK_STREAM, CHAT, oneBackend } from '../testing/one-backend';

test('a full batch of embeddings passes and is counted', async () => {
  const { engine, proxy, lastRow } = await oneBackend();
  const data = `{"embedding":[${'0,'.repeat(1535)}0]},`.repeat(2048).slice(0, -1);
  const answer = `{"data":[${data}],"usage":{"prompt_tokens":7}}`;
  engine.next({ headers: { 'content-type': 'application/json' }, steps: [answer] });
  const response = await proxy.post('/v1/embeddings', ASK);
  expect([response.status, (await response.text()) === answer]).toEqual([200, true]);
  expect(await lastRow()).toMatchObject({ prompt_tokens: 7 });
});

test('an error in the place of embeddings is told, without the key', async () => {
  const { engine, proxy } = await oneBackend({ key: 'sk-backend-secret' });
  engine.next({ json: { padding: ' '.repeat(200_000), error: { message: 'Bad key sk-backend-secret', code: 400 } } });
  const response = await proxy.post('/v1/embeddings', ASK);
  const { error } = await response.json();
  expect(response.status).toBe(400);
  expect(error.message).toMatch(/^Bad key (?!sk-backend-secret)/);
});

test("embeddings that are not JSON are the backend's fault", async () => {
  const { engine, proxy } = await oneBackend();
  engine.next({ headers: { 'content-type': 'text/html' }, steps: ['<h1>Welcome</h1>'] });
  const response = await proxy.post('/v1/embeddings', ASK);
  expect([response.status, (await response.json()).error.code]).toEqual([502, 'invalid_answer']);
});

test('a burst, which is read in several turns, arrives whole when the backend hangs up right after it', async () => {
  const { engine, proxy } = await oneBackend();
  const burst = delta({ content: 'naïve '.repeat(50) }).repeat(3000) + finish('stop') + DONE;
  engine.next({ headers: { 'content-type': 'text/event-stream', connection: 'close' }, steps: [burst] });
  expect((await (await proxy.post(CHAT, ASK_STREAM)).text()) === burst).toBe(true);
});

test('a client of HTTP/1.0, as nginx is by default, gets a stream without chunks', async () => {
  const { engine, proxy } = await oneBackend();
  const frames = [delta({ content: 'a' }), finish('stop'), DONE];
  engine.next({ steps: frames });
  const body = JSON.stringify(ASK_STREAM);
  const socket = connect(Number(new URL(proxy.url).port), '127.0.0.1');
  socket.write(`POST ${CHAT} HTTP/1.0\r\nhost: localhost\r\ncontent-length: ${body.length}\r\n\r\n${body}`);
  expect((await text(socket)).split('\r\n\r\n')[1]).toBe(frames.join(''));
});

test('a flood of small frames is passed on as fast as it is read, and does not pile up', async () => {
  const frame = delta({ content: 'word '.repeat(60) });
  const frames = [...Array(10_000).fill(frame), finish('stop') + DONE];
  const chunks = [...frames, ''].map((each) => `${each.length.toString(16)}\r\n${each}\r\n`).join('');
  const { engine, proxy } = await oneBackend();
  engine.next({ steps: [(response) => void response.socket.end(chunks), HANG] });
  // undici puts back what it has read and may not yet pass on.
  const putBack = vi.spyOn(Socket.prototype, 'unshift');
  onTestFinished(() => putBack.mockRestore());
  const response = await proxy.post(CHAT, ASK_STREAM);
  expect((await response.text()) === frames.join('')).toBe(true);
  expect(Math.max(...putBack.mock.calls.map(([bytes]) => bytes.length))).toBeLessThan(1024 * 1024);
});
