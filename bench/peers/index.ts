import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Contender, holdContest } from '../contest';
import { type Served, scratchFolder, startEngine, startOurs, startPipe, stop } from '../processes';

const START_TRIES = 240;

async function startPeer(command: string, args: string[], port: number, env: NodeJS.ProcessEnv): Promise<Served> {
  const home = scratchFolder();
  const child = spawn(command, args, {
    cwd: home,
    env: { HOME: home, ...env },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  process.once('exit', () => child.kill());
  const origin = `http://127.0.0.1:${port}`;
  for (let tries = 0; !(await fetch(origin).catch(() => null)); tries++) {
    if (tries === START_TRIES || child.exitCode !== null) throw new Error(`${command} did not start.`);
    await sleep(500);
  }
  return { origin, pid: child.pid ?? 0, stop: () => stop(child) };
}

/** With its production settings, and without a database, so that it keeps no ledger. */
async function liteLlm(folder: string, engine: Served): Promise<Contender> {
  const config = join(scratchFolder(), 'config.yaml');
  const model = {
    model_name: 'b/m',
    litellm_params: { model: 'openai/m', api_base: `${engine.origin}/v1`, api_key: 'none' },
  };
  writeFileSync(
    config,
    JSON.stringify({ model_list: [model], general_settings: { master_key: 'sk-bench-0123456789abcdef' } }),
  );
  const args = [
    '--config',
    config,
    '--host',
    '127.0.0.1',
    '--port',
    '4000',
    '--num_workers',
    '1',
    '--telemetry',
    'False',
  ];
  const env = { LITELLM_MODE: 'PRODUCTION', LITELLM_LOG: 'ERROR', LITELLM_LOCAL_MODEL_COST_MAP: 'True' };
  const served = await startPeer(join(folder, 'venv/bin/litellm'), args, 4000, env);
  return new Contender('LiteLLM', served, { authorization: 'Bearer sk-bench-0123456789abcdef' });
}

async function portkey(folder: string, engine: Served): Promise<Contender> {
  const args = [join(folder, 'node_modules/@portkey-ai/gateway/build/start-server.js'), '--port=8787', '--headless'];
  const served = await startPeer(process.execPath, args, 8787, { NODE_ENV: 'production' });
  const headers = {
    'x-portkey-provider': 'openai',
    'x-portkey-custom-host': `${engine.origin}/v1`,
    authorization: 'Bearer none',
  };
  return new Contender('Portkey', served, headers);
}

export async function run(): Promise<void> {
  const folder = process.env.BENCH_PEERS_DIR;
  if (!folder || Object.keys(networkInterfaces()).some((name) => name !== 'lo')) {
    console.log('Skipped. Run: BENCH_PEERS_DIR=$(bench/peers/install) e2e/isolated npm run bench -- peers');
    return;
  }
  const engine = await startEngine();
  const direct = new Contender('direct', engine);
  const proxies = [
    new Contender('pipe', await startPipe(engine)),
    new Contender('ours', await startOurs(engine)),
    await liteLlm(folder, engine),
    await portkey(folder, engine),
  ];
  await holdContest(direct, proxies);
  for (const contender of [...proxies, direct]) await contender.stop();
}
