import { DONE, delta, finish, toolCall, usageFrame } from '../../proxy-core/testing/chat-frames';
import { expect, expectAccessible, screenshots, test } from './fixtures';

const WORD = delta({ content: ' word' });

/** Answers with as many frames as the request's `max_tokens`, one every `gapMs`. */
function paced(gapMs: number, tokensPerFrame = 1) {
  function* steps(frames: number, user: string) {
    for (let frame = 0; frame < frames; frame++) {
      if (user === 'call') yield toolCall(0, frame ? '' : 'c1', frame ? '' : 'read', ' ');
      else yield user === 'think' ? delta({ reasoning_content: 'hm' }) : WORD;
      yield gapMs;
    }
    yield finish('stop') +
      usageFrame(900, frames * tokensPerFrame, { prompt_tokens_details: { cached_tokens: 600 } }) +
      DONE;
  }
  return ({ body }) => ({ delay: 100, steps: steps(body.max_tokens, body.user) });
}

function asker(app) {
  const leaving = new AbortController();
  const ask = async (model: string, max_tokens: number, user = 'write', headers = {}) => {
    const body = JSON.stringify({ model, max_tokens, user, stream: true, messages: [] });
    const answer = fetch(`${app.url}/v1/chat/completions`, { method: 'POST', body, headers, signal: leaving.signal });
    await answer.then((response) => response.text()).catch((error) => expect(error.name).toBe('AbortError'));
  };
  return { ask, leave: () => leaving.abort() };
}

test('lanes, totals and cards follow the traffic', async ({ page, app, open, startEngine }) => {
  await open('/parallel');
  await expect(page.getByText('No backend is on')).toBeVisible();

  const [gpu, laptop, second] = await Promise.all(
    [['Qwen3.5-27B'], ['gemma:4b'], ['GLM-5']].map((models) => startEngine({ models })),
  );
  [gpu.script, laptop.script, second.script] = [paced(25), paced(80, 3), paced(50)];
  const metrics = ['num_requests_running 3', 'num_requests_waiting 0', 'kv_cache_usage_perc 0.42'];
  gpu.pages
    .set('/metrics', { steps: metrics.map((line) => `vllm:${line}\n`) })
    .set('/version', { json: { version: '0.30.0' } });
  laptop.pages.set('/api/ps', {
    json: { models: [{ model: 'gemma:4b', context_length: 900, size: 4e9, size_vram: 3e9 }] },
  });
  await app.api('POST', '/v1/config/backends', { id: 'gpu', kind: 'vllm', url: gpu.url });
  await app.api('POST', '/v1/config/backends', { id: 'laptop', kind: 'ollama', url: laptop.url, host: 'off' });
  await app.api('POST', '/v1/config/backends', { id: 'second', kind: 'sglang', url: second.url, host: 'off' });
  await app.api('PUT', '/v1/config/backends/gpu/models/Qwen3.5-27B', { price: { input: 0.3, output: 1.2 } });
  await expect(page.getByText('Nothing is running')).toBeVisible();

  const { ask, leave } = asker(app);
  const warmUps = [
    ask('Qwen3.5-27B', 40),
    ask('Qwen3.5-27B', 60),
    ask('GLM-5', 20),
    ask('GLM-5', 30),
    ask('gemma:4b', 20),
  ];
  await Promise.all(warmUps);
  const agent = { 'user-agent': 'opencode/1', 'x-session-id': '<b>ses_4f2a</b>' };
  const running = [
    ask('Qwen3.5-27B', 9999, 'think', agent),
    ask('Qwen3.5-27B', 9999),
    ask('Qwen3.5-27B', 9999, 'call'),
    ask('GLM-5', 9999),
    ask('gemma:4b', 9999),
  ];

  const lanes = page.getByRole('table', { name: 'Lanes' }).getByRole('row');
  await expect(lanes.filter({ hasText: 'Thinking' })).toContainText(
    /opencode · local · <b>ses_4f2a<\/b>.* tok\/s.*≥ \$0\.0/,
  );
  await expect(lanes.filter({ hasText: 'Tool call' })).toContainText(/\d frames.*frames\/s/);
  await expect(page.getByText('2 lanes left out')).toBeVisible();
  const card = (name: string) => page.getByRole('region', { name, exact: true });
  await expect(card('gpu')).toContainText(/vLLM · 0\.30\.0.*KV cache42\.0%.*Machine · this one.*Memory[\d.]+ .iB of/);
  await expect(card('laptop')).toContainText(
    /cut short.*OLLAMA_CONTEXT_LENGTH.*context 900 · 3\.7 GiB · 75\.0% on GPU/,
  );
  await expect(card('second').locator('code')).toHaveText('--enable-metrics');
  await expect(lanes).toHaveCount(6);
  await expectAccessible(page);
  await screenshots(page, 'parallel');
  await card('second').scrollIntoViewIfNeeded();
  await screenshots(page, 'parallel-cards');

  leave();
  await Promise.all(running);
  await expect(page.getByText('Nothing is running')).toBeVisible();
});

test('of 256 lanes, only those in view are drawn', async ({ page, app, open, startEngine }) => {
  const engine = await startEngine({ record: false });
  engine.script = paced(200);
  await app.api('POST', '/v1/config/backends', { id: 'box', kind: 'generic', url: engine.url });
  const { ask, leave } = asker(app);
  await Promise.all([ask('m', 8), ask('m', 8)]);
  const running = Array.from({ length: 256 }, () => ask('m', 9999));
  await open('/parallel');
  const table = page.getByRole('table', { name: 'Lanes' });
  await expect(table).toHaveAttribute('aria-rowcount', '257');
  await expect(page.getByText('256 writing')).toBeVisible();
  expect(await table.getByRole('row').count()).toBeLessThan(40);

  // Printed and not held: this is the page's own CPU time for each poll, with layout and the chart.
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable');
  const cpuMs = async () =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value * 1000;
  const polls = async (count: number) => {
    for (let poll = 0; poll < count; poll++) await page.waitForResponse('**/v1/dashboard/parallel');
  };
  await polls(4);
  const before = await cpuMs();
  await polls(8);
  console.log(`256 lanes: ${(((await cpuMs()) - before) / 8).toFixed(1)} ms of the page's main thread a poll`);

  await page.getByRole('region', { name: 'Lanes, scrollable' }).press('End');
  await expect(table.locator('[aria-rowindex="257"]')).toContainText('tok/s');
  await screenshots(page, 'parallel-256');
  leave();
  await Promise.all(running);
});

test("the form sets where a backend's machine is read", async ({ page, app, open, startEngine }) => {
  await app.api('POST', '/v1/config/backends', { id: 'box', kind: 'vllm', url: (await startEngine()).url });
  await open('/backends/box');
  await page.getByRole('radio', { name: 'Exporters' }).click();
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText("Give the exporter's URL")).toBeVisible();
  await page.getByRole('textbox', { name: 'node_exporter' }).fill('127.0.0.1:9100');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect
    .poll(() => app.api('GET', '/v1/config/backends/box'))
    .toMatchObject({ host: 'exporter', host_url: 'http://127.0.0.1:9100' });
});
