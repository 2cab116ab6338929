import type { Fleet } from '../backends/fleet';
import type { Collector } from '../collect/collector';
import type { TurnConductor } from '../conductor/conductor';
import type { ConfigStore } from '../config/store';
import type { DatabaseName } from '../contract/backups';
import type { CoreStatus } from '../contract/live';
import type { Ledger } from '../ledger/ledger';
import type { Recovery } from '../recovery/recovery';
import type { Budgets } from '../relay/budgets';
import type { Relay } from '../relay/relay';
import type { Router } from '../relay/router';
import type { RunningRequests } from '../relay/running';
import type { Observer } from '../telemetry/observer';
import type { Telemetry } from '../telemetry/telemetry';
import type { LiveEvents } from './live-events';

/** What the admin routes work with. Each file takes the part that it needs. */
export interface Services {
  dataDir: string;
  config: ConfigStore;
  ledger: Ledger;
  recovery: Recovery;
  damaged: ReadonlySet<DatabaseName>;
  collector: Collector;
  fleet: Fleet;
  conductor: TurnConductor;
  relay: Relay;
  router: Router;
  running: RunningRequests;
  budgets: Budgets;
  events: LiveEvents;
  observer: Observer;
  telemetry: Telemetry;
  status(): CoreStatus;
}

/** Who is calling. A foreign Origin or an unknown Host never gets this far. */
interface AdminCaller {
  /** `window` is the desktop app itself, which does not come through the port. */
  via: 'window' | 'local' | 'remote';
  address: string;
}

export interface AdminEnv {
  Bindings: { caller: AdminCaller };
  /** `actor` is set by the admin rule, for audit rows. */
  Variables: { actor: string };
}
