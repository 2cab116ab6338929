import { expect, test } from './fixtures';

test("the machine's sampler and the tracer both run inside the app", async ({ launch, engine, startEngine }) => {
  const collector = await startEngine();
  collector.script = { steps: [] };
  const desktop = await launch({ env: { TANDEM_OTLP_ENDPOINT: new URL(collector.url).origin } });
  await desktop.post('/config/backends', { id: 'box', kind: 'vllm', url: engine.url });
  const page = await desktop.window('parallel');
  await expect(page.getByRole('region', { name: 'box', exact: true })).toContainText(/Memory[\d.]+ .iB of/, {
    timeout: 60_000,
  });
  await desktop.chat();
  await expect
    .poll(() => collector.requests[0]?.bytes.toString(), { timeout: 60_000 })
    .toContain('gen_ai.usage.output_tokens');
});
