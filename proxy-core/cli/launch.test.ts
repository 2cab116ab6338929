import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { startTestProxy, tempFolder } from '../testing/test-proxy';
import { buildProgram } from './program';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

async function launch(words, dataDir = tempFolder()) {
  const [log, error] = ['log', 'error'].map((name) =>
    vi
      .spyOn(console, name)
      .mockReset()
      .mockImplementation(() => {}),
  );
  const argv = typeof words === 'string' ? words.split(' ') : words;
  await buildProgram().parseAsync(['launch', '--data-dir', dataDir, ...argv], { from: 'user' });
  const { exitCode } = process;
  process.exitCode = undefined;
  return { exitCode, command: log.mock.calls.join('\n'), said: error.mock.calls.join('\n') };
}

test.each([
  ['vllm --model m', 'vllm serve m --host 127.0.0.1 --port 8000 --enable-prompt-tokens-details'],
  [
    'sglang --model m --host :: -- --enable-metrics',
    'sglang serve --model-path m --host :: --port 30000 --enable-cache-report --enable-metrics',
  ],
  ['llamacpp --model m.gguf --port 81', 'llama-server --model m.gguf --host 127.0.0.1 --port 81 --metrics'],
  [
    'vllm --model m -- --port=9 --host h --no-enable_prompt_tokens_details --help',
    'vllm serve m --port=9 --host h --no-enable_prompt_tokens_details --help',
  ],
  [
    'vllm --model m --engine-cmd /env/bin/vllm',
    '/env/bin/vllm serve m --host 127.0.0.1 --port 8000 --enable-prompt-tokens-details',
  ],
])('%s', async (words, command) => {
  const dataDir = tempFolder();
  expect(await launch(`--dry-run ${words}`, dataDir)).toMatchObject({ exitCode: 0, command });
  expect(readdirSync(dataDir)).toEqual([]);
});

test('a shell reads the printed command back as the same words', async () => {
  const odd = ["it's", '$(echo no) `echo no`', '{"a": 1}', '', 'two\nlines', '*', '~'];
  const { command } = await launch([
    'llamacpp',
    '--dry-run',
    '--engine-cmd',
    'printf "%s |"',
    '--model',
    'a b;c',
    '--',
    ...odd,
  ]);
  const words = execFileSync('sh', ['-c', command], { encoding: 'utf8' }).split(' |').slice(0, -1);
  expect(words).toEqual(['--model', 'a b;c', '--host', '127.0.0.1', '--port', '8080', '--metrics', ...odd]);
});

test.each([
  ['ollama --model m', 'among llamacpp, sglang, vllm'],
  ['vllm', '--model'],
  ['vllm --model m --port 70000', '--port'],
  ['vllm --model m --port 8484', "the proxy's own port"],
  ['vllm --model m --port 1 -- --port 2', 'given twice'],
  ['vllm --model m --host a/b', '--host'],
  ['vllm --model m --id No!', "The backend's id"],
  ['vllm --model m --collect-url nowhere', '--collect-url'],
])('%s is bad configuration', async (words, cause) => {
  expect(await launch(`--dry-run ${words}`)).toEqual({
    exitCode: 2,
    command: '',
    said: expect.stringContaining(cause),
  });
});

test('an engine that is not installed gives 127, and is not registered', async () => {
  const dataDir = tempFolder();
  const { exitCode, said } = await launch('vllm --model m --engine-cmd /no/such/engine', dataDir);
  expect([exitCode, said, readdirSync(dataDir)]).toEqual([127, expect.stringContaining('/no/such/engine'), []]);
});

test("a dry run names the backend that the engine already has, and the running proxy's collect URL", async () => {
  const backends = [{ id: 'box', kind: 'vllm', url: 'http://localhost:8100/v1', enabled: false }];
  const proxy = await startTestProxy({ backends });
  const said = async (words) => (await launch(`--dry-run --model m ${words}`, proxy.dataDir)).said;
  expect(await said('vllm --port 8100')).toContain(`${proxy.url}/v1/collect/box,`);
  expect(await said('sglang --id box')).toContain('of the kind vllm');
  vi.stubEnv('TANDEM_COLLECT_BASE', 'https://proxy.example/dash/v1/');
  expect(await said('sglang')).toContain('https://proxy.example/dash/v1/collect/sglang30000,');
  expect((await proxy.api('GET', '/v1/config/backends')).body.data).toHaveLength(1);
});
