import type { JsonObject } from '../protocols/json';
import { startEngine, startTestProxy, type TestProxyOptions } from './test-proxy';

export const CHAT = '/v1/chat/completions';
export const ASK = { model: 'm', messages: [{ role: 'user', content: 'hi' }] };
export const ASK_STREAM = { ...ASK, stream: true };

/** A proxy whose one backend, `b`, is a fake vLLM unless `fields` say otherwise. */
export async function oneBackend(fields: JsonObject = {}, options: TestProxyOptions = {}) {
  const engine = await startEngine();
  const proxy = await startTestProxy({ backends: [{ id: 'b', kind: 'vllm', url: engine.url, ...fields }], ...options });
  const lastRow = async () => (await proxy.rows())[0];
  return { engine, proxy, lastRow };
}

/** Two fake engines, with `b` falling back to `spare`. Ask for `b/m`. */
export async function withFallback(
  fields: JsonObject = {},
  spareFields: JsonObject = {},
  options: TestProxyOptions = {},
) {
  const [engine, spare] = await Promise.all([startEngine(), startEngine()]);
  const backends = [
    { id: 'b', kind: 'vllm', url: engine.url, fallback: ['spare'], ...fields },
    { id: 'spare', kind: 'vllm', url: spare.url, ...spareFields },
  ];
  const proxy = await startTestProxy({ backends, ...options });
  const lastRow = async () => (await proxy.rows())[0];
  return { engine, spare, proxy, lastRow };
}
