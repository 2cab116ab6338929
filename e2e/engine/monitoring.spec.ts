import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { test as base, expect } from '../browser/fixtures';
import { installed } from '../installed';

const program = (name: string) => join(installed('TEST_MONITORING_DIR'), name);

const test = base.extend<{ serve(name: string, port: number, args?: string[]): Promise<string> }>({
  /** Gives the program's origin once it answers. Any port is free, since the suite has a network of its own. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  serve: async ({}, use) => {
    const started: ChildProcess[] = [];
    await use(async (name, port, args = []) => {
      const address = `127.0.0.1:${port}`;
      started.push(spawn(program(name), [`--web.listen-address=${address}`, ...args], { env: {}, stdio: 'ignore' }));
      const answers = () =>
        fetch(`http://${address}/metrics`).then(
          ({ ok }) => ok,
          () => false,
        );
      await expect.poll(answers, { timeout: 60_000 }).toBe(true);
      return `http://${address}`;
    });
    await Promise.all(started.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
  },
});

test('node_exporter and our own sampling tell of the same machine', async ({ app, serve, startEngine }) => {
  const host_url = await serve('prometheus-node-exporter', 9100);
  const { url } = await startEngine();
  await app.api('POST', '/v1/config/backends', { id: 'far', kind: 'generic', url, host: 'exporter', host_url });
  await app.api('POST', '/v1/config/backends', { id: 'near', kind: 'generic', url });

  const machines = async () => (await app.api('GET', '/v1/dashboard/parallel')).backends.map(({ machine }) => machine);
  const both = { cores: cpus().length, memory_total_bytes: totalmem(), cpu_busy: expect.any(Number) };
  const rates = { disk_read_per_second: expect.any(Number), disk_written_per_second: expect.any(Number) };
  await expect.poll(machines, { timeout: 60_000 }).toMatchObject([
    { ...both, ...rates, source: 'exporter', process: null },
    { ...both, source: 'same', process: { pid: process.pid } },
  ]);
  const [far, near] = await machines();
  expect(Math.abs(far.memory_used_bytes - near.memory_used_bytes)).toBeLessThan(totalmem() / 5);
  expect(far.cpu_busy).toBeGreaterThan(0);
});

test('/metrics passes promtool, and Prometheus scrapes it with the admin password', async ({
  app,
  serve,
  startEngine,
}) => {
  const promtool = program('promtool');
  const model = 'odd "name" \\ é';
  const engine = await startEngine({ models: [model] });
  const env = {
    TANDEM_ADMIN_TOKEN: 'the-admin-password',
    TANDEM_DASHBOARD_LOGIN: 'on',
    TANDEM_BACKENDS: 'box',
    TANDEM_BACKEND_BOX_KIND: 'vllm',
    TANDEM_BACKEND_BOX_URL: engine.url,
    TANDEM_PRICE_1: `box/${model}=1,,10`,
  };
  await app.start({ env });
  for (const id of [model, model, model, 'unknown']) await app.chat(id);

  const page = await fetch(`${app.url}/metrics`, { headers: { authorization: `Bearer ${env.TANDEM_ADMIN_TOKEN}` } });
  const input = await page.text();
  expect(input).toContain('tandem_time_to_first_token_seconds_bucket');
  expect(spawnSync(promtool, ['check', 'metrics'], { input, env: {}, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });

  const config = join(app.home, 'prometheus.yml');
  const job = { job_name: 'dash', scrape_interval: '1s', authorization: { credentials: env.TANDEM_ADMIN_TOKEN } };
  writeFileSync(
    config,
    JSON.stringify({ scrape_configs: [{ ...job, static_configs: [{ targets: [new URL(app.url).host] }] }] }),
  );
  const prometheus = await serve('prometheus', 9090, [
    `--config.file=${config}`,
    `--storage.tsdb.path=${app.home}/tsdb`,
  ]);
  const query = async (query: string) => {
    const answer = await fetch(`${prometheus}/api/v1/query?${new URLSearchParams({ query })}`);
    return answer.ok && (await answer.json()).data.result.map(({ metric, value }) => [metric.model, Number(value[1])]);
  };
  await expect.poll(() => query('tandem_requests_total{outcome="ok"}'), { timeout: 60_000 }).toEqual([[model, 3]]);
  expect(await query('tandem_output_tokens_total')).toEqual([[model, 6]]);
  expect(await query('tandem_cost_usd_total')).toEqual([[model, 0.00009]]);
  const [[, median]] = await query('histogram_quantile(0.5, tandem_time_to_first_token_seconds_bucket)');
  expect(median).toBeGreaterThan(0);
});
