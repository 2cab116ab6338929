import { adminApp, serveOverHttp } from './admin/app';
import type { Services } from './admin/services';
import { claimDataDir } from './config/owner';
import { readStartup } from './config/startup';
import type { CoreStatus } from './contract/live';
import { type Keychain, type OnClose, StartError, type StartFlags } from './contract/start';
import { VERSION } from './contract/version';
import { openServices } from './open-services';
import { frontDoor } from './relay/front-door';
import { Listener } from './relay/listener';

export interface CoreOptions {
  flags: StartFlags;
  env: NodeJS.ProcessEnv;
  keychain: Keychain | null;
  dashboardDir: string;
  /** For the desktop app, whose window works without the port and can change it. */
  survivePortFailure?: boolean;
}

export interface Core {
  status(): CoreStatus;
  /** The admin API, as the desktop window calls it. */
  fetch(request: Request): Promise<Response>;
  /** Lets running requests end, for a bounded time, and writes every row. */
  close(drainMs?: number): Promise<void>;
}

const DRAIN_MS = 5000;

/** Owns the data folder and serves it. Throws a `StartError` for what the user can mend. */
export async function startCore(options: CoreOptions): Promise<Core> {
  const steps: (() => unknown)[] = [];
  const closeAll = async (): Promise<void> => {
    for (const step of steps.splice(0).reverse()) await step();
  };
  try {
    const { services, listener, fetch } = await open(options, (step) => steps.push(step));
    const close = async (drainMs = DRAIN_MS): Promise<void> => {
      listener.stopListening();
      await services.running.drain(drainMs);
      await closeAll();
    };
    return { status: services.status, fetch, close };
  } catch (error) {
    await closeAll();
    throw error;
  }
}

async function open(options: CoreOptions, onClose: OnClose) {
  const startup = readStartup(options.flags, options.env);
  const claim = await claimDataDir(startup.dataDir);
  onClose(() => claim.release());

  const services: Services = { ...(await openServices(startup, options.keychain, onClose)), status };
  const { config, events, running, ledger } = services;
  const app = adminApp(services, { dashboardDir: options.dashboardDir, ownerToken: claim.token });
  const listener = new Listener(config.snapshot.settings, frontDoor({ ...services, admin: serveOverHttp(app) }));
  onClose(() => listener.dropConnections());

  function status(): CoreStatus {
    return {
      status: 'ok',
      version: VERSION,
      instance: claim.instance,
      host: listener.address.host,
      port: listener.address.port,
      base_url: `${listener.origin}/v1`,
      listen_error: listener.error,
      running: running.count,
      dropped_rows: ledger.droppedRows,
      damaged_databases: services.damaged.size,
      demo: options.flags.demo ?? false,
    };
  }

  let wanted = config.snapshot.settings;
  async function listen(): Promise<void> {
    await listener.moveTo(wanted);
    if (listener.listening) claim.announce(listener.origin);
    events.changed('status');
  }
  let listening = listen();
  await listening;
  if (listener.error && !options.survivePortFailure) throw new StartError(listener.error);

  config.subscribe(({ settings }) => {
    // Any save is also a reason to try a taken port again.
    if (settings.host === wanted.host && settings.port === wanted.port && listener.listening) return;
    wanted = settings;
    listening = listening.then(listen);
  });

  const fetch = async (request: Request): Promise<Response> => {
    await listening;
    return app.fetch(request, { caller: { via: 'window', address: '' } });
  };
  return { services, listener, fetch };
}
