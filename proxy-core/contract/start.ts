/** The command line's say in a start. Each flag beats its variable. */
export interface StartFlags {
  dataDir?: string;
  envFile?: string;
  host?: string;
  port?: number;
  configDb?: string;
  /** A path, or `off`. */
  usageLedger?: string;
  usageRetentionDays?: number;
  /** A path, or `off`. */
  conductorConfig?: string;
  dashboardLogin?: boolean;
  trustLoopback?: boolean;
  verbose?: boolean;
  /** Set by `npm run demo`. */
  demo?: boolean;
}

/** The host's way to the master key in the OS keychain. Both calls reject when the keychain is out of reach. */
export interface Keychain {
  read(): Promise<string | null>;
  /** Only the desktop app creates a key there. */
  write?(key: string): Promise<void>;
}

/** Takes what must be done to close something; the steps run in reverse order. */
export type OnClose = (step: () => unknown) => void;

/** A failure of a start or a command that the user can mend: the message names the cause, and no stack is shown. */
export class StartError extends Error {}

/** The way out of this machine, from the variables that other programs use too. */
export interface NetworkSettings {
  /** By the protocol of the backend's URL. */
  proxies: Partial<Record<string, URL>>;
  /** The entries of `NO_PROXY`. */
  bypass: string[];
  /** PEM certificates to trust besides the public authorities. */
  authorities: string | null;
}
