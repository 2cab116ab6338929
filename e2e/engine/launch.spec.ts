import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installed } from '../installed';
import { expect, isRunning, recordedPid, test } from './launcher';

test('llama-server registers, answers through the proxy, and ends with a killed launcher', async ({
  app,
  launchLlama,
}) => {
  const launcher = await launchLlama(8101, ['--ctx-size', '1024']);
  const backend = await app.api('GET', '/v1/config/backends/llamacpp8101');
  expect(backend).toMatchObject({ kind: 'llamacpp', url: 'http://127.0.0.1:8101/v1', host: 'same' });
  expect(await app.chat('smol')).toBe(200);
  expect(await (await fetch('http://127.0.0.1:8101/metrics')).text()).toMatch(/tokens_predicted_total [1-9]/);

  const pid = await recordedPid(app, backend.id);
  expect(execFileSync('cat', [`/proc/${pid}/comm`], { encoding: 'utf8' })).toBe('llama-server\n');
  launcher.process.kill('SIGKILL');
  await expect.poll(() => isRunning(pid)).toBe(false);
});

/** Tells how it was started. It has a worker, and a SIGTERM ends it with 7 unless it is told to be deaf. */
const STAND_IN = `#!${process.execPath}
const worker = require('child_process').spawn('sleep', ['60']);
setInterval(() => {}, 1000);
process.on('SIGTERM', () => process.argv.includes('--deaf') || (worker.kill(), process.exit(7)));
console.log(JSON.stringify({ pid: process.pid, worker: worker.pid, args: process.argv.slice(2), env: process.env }));`;

async function launchStandIn(app, launch, args = [], options = {}) {
  const program = join(app.home, 'my engine');
  writeFileSync(program, STAND_IN, { mode: 0o755 });
  const launcher = launch(['vllm', '--model', 'm', '--engine-cmd', program, ...args], options);
  await expect.poll(() => (launcher.stdout.endsWith('\n') ? 'started' : launcher.stderr)).toBe('started');
  return { launcher, engine: JSON.parse(launcher.stdout) };
}

test.describe('with a stand-in for vLLM', () => {
  // The proxy calls the engine's usual port, which is certain to be ours only in the suite's own network.
  test.beforeEach(() => void installed('TEST_ENGINE_DIR'));

  const NODES = {
    'this Node': () => process.execPath,
    'a Node that can replace its process': () => join(installed('TEST_AGENTS_DIR'), 'bin/node'),
  };
  for (const [name, nodeOf] of Object.entries(NODES)) {
    test(`on ${name}, it gets its words, a token and signals, and its exit code is ours`, async ({ app, launch }) => {
      const node = nodeOf();
      const passed = ['--json', '{"a": "$HOME"}', '', '--', '--version'];
      const env = { HF_HOME: '/models', TANDEM_ADMIN_TOKEN: 'not for the engine' };
      const { launcher, engine } = await launchStandIn(app, launch, ['--', ...passed], { node, env });

      expect(engine.args.slice(-passed.length)).toEqual(passed);
      expect(engine.env.HF_HOME).toBe('/models');
      expect(engine.env.TANDEM_ADMIN_TOKEN).toBeUndefined();
      expect(await recordedPid(app, 'vllm8000')).toBe(engine.pid);
      const canReplace = execFileSync(node, ['-p', 'typeof process.execve'], { encoding: 'utf8' }) === 'function\n';
      expect(engine.pid === launcher.process.pid).toBe(canReplace);
      expect(canReplace || node === process.execPath).toBe(true);

      const headers = { authorization: `Bearer ${engine.env.TANDEM_COLLECT_TOKEN}` };
      const posted = await fetch(engine.env.TANDEM_COLLECT_URL, { method: 'POST', headers, body: '{"instance":"a"}' });
      expect(posted.status).toBe(200);
      expect(launcher.stderr).toMatch(/plugin is not installed.*\n.*pip install/);
      expect(launcher.stderr).not.toContain(engine.env.TANDEM_COLLECT_TOKEN);

      launcher.process.kill('SIGTERM');
      expect(await launcher.exitCode).toBe(7);
    });
  }

  test('without a running proxy it registers all the same, and leaves the folder free', async ({ app, launch }) => {
    await app.stop();
    const { launcher, engine } = await launchStandIn(app, launch, ['--id', 'gpu', '--label', 'Under the desk']);
    expect(engine.env.TANDEM_COLLECT_URL).toBe('http://127.0.0.1:8484/v1/collect/gpu');
    await app.start();
    expect(await app.api('GET', '/v1/config/backends/gpu')).toMatchObject({ label: 'Under the desk' });
    expect(await recordedPid(app, 'gpu')).toBe(engine.pid);
    expect(await app.api('POST', '/v1/config/collect-token')).toEqual({ token: engine.env.TANDEM_COLLECT_TOKEN });
    launcher.process.kill('SIGTERM');
  });

  test('a killed launcher leaves no orphan, even of an engine that ignores SIGTERM', async ({ app, launch }) => {
    test.skip('execve' in process, 'here the launcher is the engine');
    const { launcher, engine } = await launchStandIn(app, launch, ['--no-register', '--', '--deaf']);
    expect((await app.api('GET', '/v1/config/backends')).data).toEqual([]);
    launcher.process.kill('SIGKILL');
    await expect.poll(() => [engine.pid, engine.worker].filter(isRunning), { timeout: 40_000 }).toEqual([]);
  });

  test('an engine that is killed takes its workers along', async ({ app, launch }) => {
    test.skip('execve' in process, 'here the launcher is the engine');
    const { launcher, engine } = await launchStandIn(app, launch);
    process.kill(engine.pid, 'SIGKILL');
    expect(await launcher.exitCode).toBe(137);
    await expect.poll(() => isRunning(engine.worker)).toBe(false);
  });

  test('a script whose interpreter is gone gives 127, and an unknown option 2', async ({ app, launch }) => {
    const program = join(app.home, 'vllm');
    writeFileSync(program, '#!/no/such/python\n', { mode: 0o755 });
    expect(await launch(['vllm', '--model', 'm', '--engine-cmd', program]).exitCode).toBe(127);
    expect(await launch(['vllm', '--model', 'm', '--tensor-parallel-size', '2']).exitCode).toBe(2);
  });
});
