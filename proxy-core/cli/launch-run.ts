import { KINDS } from '../backends/kinds';
import type { Kind } from '../backends/kinds/kind';
import type { LaunchedEngine } from '../config/launch-edits';
import { readStartup } from '../config/startup';
import { httpUrl } from '../config/variable-syntax';
import { ApiError } from '../contract/api-error';
import { StartError, type StartFlags } from '../contract/start';
import { originOf } from '../relay/listener';
import type { Api } from './api';
import { BAD_CONFIGURATION, type LaunchFlags } from './launch';
import { type EngineCommand, engineCommand, shellLine } from './launch-command';
import { pluginAdvice } from './launch-plugin';
import { becomeEngine, findProgram } from './launch-process';
import { withLaunchProxy, withTrialProxy } from './launch-proxy';

const FAILED_START = 127;

interface Plan {
  kind: Kind;
  command: EngineCommand;
  flags: LaunchFlags;
  /** The flags that are about the proxy. `--host` and `--port` are the engine's here. */
  start: StartFlags;
}

/** Resolves with the exit code, unless this process becomes the engine. */
export async function launch(name: string, passed: string[], flags: LaunchFlags): Promise<number> {
  try {
    const engines = KINDS.filter((kind) => kind.launch);
    const kind = engines.find(({ id }) => id === name.toLowerCase());
    if (!kind?.launch) throw new StartError(`Choose an engine among ${engines.map(({ id }) => id).join(', ')}.`);
    if (flags.collectUrl !== undefined && !httpUrl.safeParse(flags.collectUrl).success) {
      throw new StartError('--collect-url: Expected an http:// or https:// URL.');
    }
    const { dataDir, envFile, configDb } = flags;
    const command = engineCommand(kind.launch, kind.usualPort, flags, passed);
    const plan = { kind, command, flags, start: { dataDir, envFile, configDb } };
    return await (flags.dryRun ? show(plan) : run(plan));
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    const field = error instanceof ApiError && error.field;
    console.error(field ? `The backend's ${field}: ${error.message}` : error.message);
    return BAD_CONFIGURATION;
  }
}

async function show(plan: Plan): Promise<number> {
  const { collectUrl } = await withTrialProxy(plan.start, (proxy) => register(plan, proxy));
  if (plan.kind.plugin) console.error(`The plugin would report to ${collectUrl}, with the collect token.`);
  console.log(shellLine([plan.command.program, ...plan.command.args]));
  return 0;
}

async function run(plan: Plan): Promise<number> {
  const { kind, command, flags, start } = plan;
  const path = findProgram(command.program);
  if (!path) {
    console.error(
      `${shellLine([command.program])} was not found, or may not be run. Activate its environment, or name it with --engine-cmd.`,
    );
    return FAILED_START;
  }
  const { id, variables } = await withLaunchProxy(start, async (proxy) => {
    const { id, collectUrl } = await register(plan, proxy);
    const variables = kind.plugin && {
      TANDEM_COLLECT_URL: collectUrl,
      TANDEM_COLLECT_TOKEN: await tokenOf(plan, proxy),
    };
    return { id, variables };
  });
  const advice = kind.plugin && (await pluginAdvice(kind.plugin, path, flags.python));
  if (advice) console.error(advice);
  console.error(`Starting ${shellLine([command.program, ...command.args])}`);

  // The proxy's own variables hold keys that are none of the engine's business.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('TANDEM_'));
  const env = { ...Object.fromEntries(inherited), ...variables };
  const record = async (pid: number): Promise<void> => {
    if (!flags.register) return;
    await withLaunchProxy(start, (proxy) => proxy.call('PUT', `/v1/config/launches/${id}`, { pid })).catch(
      (error: Error) => console.error(`The engine's process id was not recorded. ${error.message}`),
    );
  };
  return becomeEngine({ path, args: command.args, env }, record).catch((error: Error) => {
    console.error(`The engine did not start: ${error.message}`);
    return FAILED_START;
  });
}

async function register({ kind, command, flags, start }: Plan, proxy: Api) {
  const engine: LaunchedEngine = { id: flags.id, kind: kind.id, url: `${originOf(command)}/v1`, label: flags.label };
  if (originOf(command) === proxy.origin) throw new StartError(`--port: ${command.port} is the proxy's own port.`);
  const { id } = flags.register
    ? await proxy.call<{ id: string }>('POST', '/v1/config/launches', engine)
    : { id: flags.id ?? `${kind.id}${command.port}` };
  if (flags.register) console.error(`The backend "${id}" ${flags.dryRun ? 'would be' : 'is'} at ${engine.url}.`);

  const { collect_url, collect_base = proxy.origin } = readStartup(start, process.env).environment.globals;
  const root = collect_base.replace(/(\/v1)?\/*$/, '');
  return { id, collectUrl: flags.collectUrl ?? collect_url ?? `${root}/v1/collect/${encodeURIComponent(id)}` };
}

async function tokenOf({ start }: Plan, proxy: Api): Promise<string> {
  const given = readStartup(start, process.env).environment.globals.collect_token;
  return given || (await proxy.call<{ token: string }>('POST', '/v1/config/collect-token')).token;
}
