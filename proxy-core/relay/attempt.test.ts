import { expect, onTestFinished, test } from 'vitest';
import { Upstream } from '../backends/upstream';
import { Refusal } from '../protocols/failure';
import { delta } from '../testing/chat-frames';
import { HANG } from '../testing/fake-engine';
import { startEngine } from '../testing/test-proxy';
import { Attempt } from './attempt';

test('a listener that throws when the opening wait is over fails its attempt, and not the process', async () => {
  const engine = await startEngine();
  const upstream = new Upstream({ proxies: {}, bypass: [], authorities: null });
  onTestFinished(() => upstream.close());
  engine.next({ steps: [delta({ role: 'assistant' }), HANG] });
  const timeouts = { connect: 60, first_byte: 60, idle: 60 };
  const request = { origin: new URL(engine.url).origin, path: '/', method: 'POST', headers: {}, timeouts };
  const failure = { status: 502, code: 'unwanted', message: 'Not this frame.' };
  const attempt = new Attempt({ request: { stream: true } }, { backend: {} }, 'chat', 'first');
  await attempt.run(upstream, request, () => {
    throw new Refusal(failure);
  });
  expect(attempt).toMatchObject({ outcome: 'failed', failure });
});
