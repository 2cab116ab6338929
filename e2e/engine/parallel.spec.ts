import { median } from '../../bench/load';
import { screenshots } from '../browser/fixtures';
import { expect, test } from './launcher';
import { engineCounts } from './llama-server';

const TOPICS = ['rivers', 'bridges', 'bread', 'chess', 'glass', 'owls', 'tides', 'maps', 'clocks', 'salt'];

test.beforeEach(({ launchLlama }) => launchLlama(8080, ['--ctx-size', '4096', '--parallel', '4']));

/** Gives the engine's own `timings` of the answer. */
async function ask(app, content: string, max_tokens: number) {
  const body = { model: 'smol', messages: [{ role: 'user', content }], max_tokens, temperature: 0, ignore_eos: true };
  const answer = await app.post('/v1/chat/completions', {
    ...body,
    stream: true,
    stream_options: { include_usage: true },
  });
  const frames = (await answer.text()).match(/^data: \{.*/gm);
  return JSON.parse(frames.at(-1).slice('data: '.length)).timings;
}

test("over 20 greedy requests, our counts and prefill are the engine's", async ({ app }) => {
  test.setTimeout(600_000);
  const stated = [];
  for (const form of ['a story', 'an essay']) {
    for (const topic of TOPICS) stated.push(await ask(app, `Write ${form} about ${topic}.`, 200));
  }
  const rows = (await app.api('GET', '/v1/usage/requests?limit=20')).data.reverse();
  expect(rows).toMatchObject(
    stated.map(({ prompt_n, cache_n, predicted_n, prompt_ms, prompt_per_second }) => ({
      prompt_tokens: prompt_n + cache_n,
      cached_tokens: cache_n,
      completion_tokens: predicted_n,
      prompt_ms,
      prefill_tps: expect.closeTo(prompt_per_second, 2),
    })),
  );
  const sum = (figure) => rows.reduce((all, row) => all + figure(row), 0);
  const totals = {
    evaluated: sum((row) => row.prompt_tokens - row.cached_tokens),
    generated: sum((row) => row.completion_tokens),
  };
  expect(await engineCounts()).toEqual(totals);

  // Printed and not held, since other work on the machine disturbs them.
  const report = (name: string, rateOf) => {
    const off = rows.map((row, index) => Math.abs(row.decode_tps / rateOf(stated[index]) - 1) * 100);
    console.log(
      `decode rate against ${name}: median ${median(off).toFixed(2)}% off, worst ${Math.max(...off).toFixed(2)}%`,
    );
  };
  console.log(totals, `at a median of ${median(rows.map((row) => row.decode_tps))} tok/s`);
  report("the engine's predicted_per_second", ({ predicted_per_second }) => predicted_per_second);
  report(
    'its time for all tokens but the first',
    ({ predicted_n, predicted_ms }) => ((predicted_n - 1) / predicted_ms) * 1000,
  );
});

test('the card and the lanes fill', async ({ app, page, open }) => {
  test.setTimeout(300_000);
  for (const topic of TOPICS.slice(0, 2)) await ask(app, `Write about ${topic}.`, 24);
  await open('/parallel');
  let asking = true;
  const clients = TOPICS.slice(0, 6).map(async (topic, index) => {
    while (asking) await ask(app, `Write about ${topic}.`, 60 + 20 * index);
  });

  const some = { asymmetricMatch: (value) => value > 0 };
  await expect
    .poll(() => app.api('GET', '/v1/dashboard/parallel'), { timeout: 120_000, intervals: [1000] })
    .toMatchObject({
      decode_now: some,
      lanes: expect.arrayContaining([expect.objectContaining({ state: 'writing', tokens: some, decode_now: some })]),
      backends: [
        {
          version: expect.stringMatching(/^b\d+/),
          cache_hit_rate: some,
          engine: { running: some, waiting: some, decode_tps: some, prefill_tps: some },
          machine: { cpu_busy: some, process: { name: 'llama-server', memory_bytes: some, cores: some } },
          advice: [],
        },
      ],
    });
  await expect(page.getByRole('table', { name: 'Lanes' })).toContainText(/Writing[\d,]+[\d.]+ tok\/s/);
  const card = page.getByRole('region', { name: 'llamacpp8080', exact: true });
  await expect(card).toContainText('Process: llama-server');
  await screenshots(page, 'parallel-llama');
  await card.screenshot({ path: `${test.info().project.outputDir}/screens/parallel-llama-card.png` });
  asking = false;
  await Promise.all(clients);
});
