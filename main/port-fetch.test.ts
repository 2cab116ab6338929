import { expect, test } from 'vitest';
import { receiveResponse, respondThrough } from './port-fetch';

const across = (response: Response) => receiveResponse((port) => respondThrough(port, response));

function endlessBody() {
  const seen = { pulls: 0, cancelled: false };
  const body = new ReadableStream({
    pull: (controller) => controller.enqueue(new Uint8Array([seen.pulls++])),
    cancel: () => {
      seen.cancelled = true;
    },
  });
  return { seen, body };
}

test('status, headers and bytes arrive unchanged', async () => {
  const response = await across(new Response('naïve,€\r\n', { status: 422, headers: { 'content-type': 'text/csv' } }));
  expect([response.status, response.headers.get('content-type')]).toEqual([422, 'text/csv']);
  expect(await response.text()).toBe('naïve,€\r\n');
});

test('an answer without a body stays without one', async () => {
  expect(await across(new Response(null, { status: 204 }))).toMatchObject({ status: 204, body: null });
});

test('the writer keeps to the pace of the reader, and stops when it leaves', async () => {
  const { seen, body } = endlessBody();
  const reader = (await across(new Response(body))).body.getReader();
  for (let chunk = 0; chunk < 20; chunk++) expect((await reader.read()).value).toEqual(new Uint8Array([chunk]));
  await reader.cancel();
  await expect.poll(() => seen.cancelled).toBe(true);
  expect(seen.pulls).toBeLessThanOrEqual(22);
});

test('a body that fails is not taken for a whole one', async () => {
  const body = new ReadableStream({
    start: (controller) => controller.enqueue(new Uint8Array([1])),
    pull: (controller) => controller.error(new Error('disk')),
  });
  await expect((await across(new Response(body))).text()).rejects.toThrow(/stopped|cut short/);
});

test('a call fails when the other side goes without answering', async () => {
  await expect(receiveResponse((port) => port.close())).rejects.toThrow('stopped before it had answered');
});
