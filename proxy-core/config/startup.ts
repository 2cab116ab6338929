import { dirname, join } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { type AccessPolicy, type Settings, settingsSchema } from '../contract/config';
import type { Locks } from '../contract/config-api';
import { type NetworkSettings, StartError, type StartFlags } from '../contract/start';
import { readEnvFile } from './env-file';
import { type Environment, readEnvironment } from './environment';
import { readNetwork } from './network';
import { absolutePath, findDataDir, findEnvFile, pathOrOff } from './paths';
import { globalVariable } from './variables';

/** Everything that flags and variables decide, before any database is opened. */
export interface Startup {
  dataDir: string;
  envFile: string | null;
  configPath: string;
  keyFile: string;
  ledgerPath: string | null;
  conductorDir: string | null;
  verbose: boolean;
  access: AccessPolicy;
  network: NetworkSettings;
  /** For this run alone: a wide bind that was tried once must not outlive its flag. */
  settings: Partial<Settings>;
  settingLocks: Locks;
  environment: Environment;
}

/** A flag beats the process's environment, which beats the env file. Creates nothing. */
export function readStartup(flags: StartFlags, env: NodeJS.ProcessEnv): Startup {
  const envFile = findEnvFile(flags, env);
  const saved = envFile ? readOurVariables(envFile) : {};
  const environment = readEnvironment({ ...saved, ...env });
  const { globals } = environment;
  const dataDir = findDataDir(flags, env);
  const configPath = absolutePath(flags.configDb ?? globals.config_db ?? join(dataDir, 'config.db'));
  return {
    dataDir,
    envFile,
    configPath,
    keyFile: join(dirname(configPath), 'secrets.key'),
    ledgerPath: pathOrOff(flags.usageLedger ?? globals.usage_ledger ?? join(dataDir, 'ledger.db')),
    conductorDir: pathOrOff(flags.conductorConfig ?? globals.conductor ?? join(dataDir, 'conductor')),
    verbose: flags.verbose ?? false,
    access: accessPolicy(flags, environment),
    network: readNetwork(env, saved),
    ...settingOverrides(flags, environment),
    environment,
  };
}

/** Other programs' variables may share the file, but a slip in our prefix must not pass for one of them. */
function readOurVariables(path: string): Record<string, string> {
  const variables = readEnvFile(path);
  for (const name of Object.keys(variables)) {
    const [prefix = '', ...rest] = name.split('_');
    const slips = distance(prefix, 'TANDEM');
    if (rest.length > 0 && prefix.startsWith('T') && slips > 0 && slips <= 2) {
      throw new StartError(`${name}: Unknown variable. Did you mean ${globalVariable(rest.join('_'))}?`);
    }
  }
  return variables;
}

function accessPolicy(flags: StartFlags, { globals }: Environment): AccessPolicy {
  const access = {
    admin_token: globals.admin_token ?? null,
    dashboard_login: flags.dashboardLogin ?? globals.dashboard_login ?? false,
    trust_loopback: flags.trustLoopback ?? globals.trust_loopback ?? true,
    allowed_hosts: globals.allowed_hosts ?? [],
    allowed_origins: globals.allowed_origins ?? [],
  };
  if (access.dashboard_login && !access.admin_token) {
    const source = flags.dashboardLogin ? '--dashboard-login' : 'TANDEM_DASHBOARD_LOGIN';
    throw new StartError(`${source}: Signing in needs a password. Set TANDEM_ADMIN_TOKEN.`);
  }
  const twin = globals.api_keys?.find(({ key }) => key === access.admin_token);
  if (twin) throw new StartError(`TANDEM_API_KEYS: The key of "${twin.label}" repeats TANDEM_ADMIN_TOKEN.`);
  return access;
}

function settingOverrides(flags: StartFlags, { globals }: Environment): Pick<Startup, 'settings' | 'settingLocks'> {
  const settings: Partial<Settings> = {};
  const settingLocks: Locks = {};
  const sources = [
    ['host', 'host', flags.host],
    ['port', 'port', flags.port],
    ['retention_days', 'usage_retention_days', flags.usageRetentionDays],
  ] as const;
  for (const [field, name, flag] of sources) {
    const value = flag ?? globals[name];
    if (value === undefined) continue;
    settingLocks[field] = flag === undefined ? globalVariable(name) : `--${name.replaceAll('_', '-')}`;
    const { data, error } = settingsSchema.shape[field].safeParse(value);
    if (error) throw new StartError(`${settingLocks[field]}: ${error.issues[0]?.message}.`);
    Object.assign(settings, { [field]: data });
  }
  return { settings, settingLocks };
}
