import type { ConfigSnapshot, ConfigSource } from '../contract/config';
import type { AuditRow, MasterKeySource } from '../contract/config-api';
import type { KindInfo } from '../contract/kind';
import { type Keychain, StartError } from '../contract/start';
import { DamagedDatabase, damageIn } from '../storage/damage';
import { ConfigDatabase } from './database';
import { ConfigError } from './errors';
import { assertLocksKept } from './locks';
import { fitting, type KeychainState, type MasterKey, MasterKeySources } from './master-key';
import { applyEnvironment } from './overlay';
import { copyOf, type Records, type RecordType } from './records';
import { buildSnapshot } from './snapshot';
import type { Startup } from './startup';

interface StoreOptions {
  startup: Startup;
  kinds: KindInfo[];
  keychain: Keychain | null;
}

/** Who makes a change, and the version of the record that they last saw. */
export interface Editor {
  actor: string;
  baseVersion?: number;
}

export async function openConfigStore(options: StoreOptions): Promise<ConfigStore> {
  const { configPath } = options.startup;
  let database: ConfigDatabase | undefined;
  try {
    database = new ConfigDatabase(configPath);
    const store = new ConfigStore(database, options);
    await store.unlock();
    return store;
  } catch (error) {
    database?.close();
    if (error instanceof StartError) throw error;
    const finding = damageIn(error);
    if (finding) throw new DamagedDatabase(configPath, finding);
    throw new StartError(`Cannot open ${configPath}: ${(error as Error).message}`, { cause: error });
  }
}

/** Holds the configuration. A change is checked whole, committed, and only then shown to requests. */
export class ConfigStore implements ConfigSource {
  snapshot: ConfigSnapshot;
  records: Records;
  readonly startup: Startup;
  readonly kinds: KindInfo[];
  private readonly sources: MasterKeySources;
  private found: MasterKey | null = null;
  private pendingMaster: Promise<MasterKey> | null = null;
  private readonly listeners = new Set<(snapshot: ConfigSnapshot) => void>();

  constructor(
    private database: ConfigDatabase,
    { startup, kinds, keychain }: StoreOptions,
  ) {
    this.startup = startup;
    this.kinds = kinds;
    this.records = this.load();
    this.snapshot = buildSnapshot(1, this.records, startup);
    this.sources = new MasterKeySources(startup.environment.globals.secrets_key, keychain, startup.keyFile);
    this.sources.onKeychainKey = (key) => this.adopt(key);
  }

  subscribe(listener: (snapshot: ConfigSnapshot) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** `edit` works on a copy; if it throws, nothing has changed. `subject` is the record that the editor saw. */
  change(editor: Editor, subject: [RecordType, string], edit: (draft: Records) => void): void {
    const draft = copyOf(this.records);
    const version = this.versionOf(...subject);
    if (editor.baseVersion !== undefined && editor.baseVersion !== version) {
      throw new ConfigError(
        'Someone else changed this meanwhile. Reload it and make your change again.',
        {},
        'conflict',
      );
    }
    edit(draft);
    assertLocksKept(this.records, draft, this.startup.environment);
    this.database.save(this.records, draft, editor.actor);
    this.records = draft;
    this.publish();
  }

  versionOf(type: RecordType, id: string): number {
    return this.database.versionOf(type, id);
  }

  audit(limit: number, beforeId?: number): AuditRow[] {
    return this.database.audit(limit, beforeId);
  }

  get keySource(): MasterKeySource {
    return this.master?.source ?? (this.neededFingerprint() ? 'locked' : 'none');
  }

  keychainState(): Promise<KeychainState> {
    return this.sources.keychainState();
  }

  /** Looks for the master key, unless it is at hand. Never makes one. */
  async unlock(): Promise<void> {
    if (!this.master) this.adopt(await this.sources.find(this.neededFingerprint()));
  }

  /** The master key to seal a new key with. None is made while keys other than `replacing`'s need a missing one. */
  async masterKey(replacing?: string): Promise<Buffer> {
    await this.unlock();
    if (this.master) return this.master.bytes;
    const locked = [...this.records.backend.values()].filter(({ id, key }) => key && id !== replacing);
    if (locked.length > 0) {
      const message =
        `The stored keys of ${locked.map(({ id }) => id).join(', ')} need a master key that is out of reach. ` +
        'Unlock the keychain, or restore TANDEM_SECRETS_KEY or secrets.key. If it is lost, remove those keys first.';
      throw new ConfigError(message, { field: 'key' });
    }
    this.pendingMaster ??= this.sources
      .find(null)
      .then((found) => found ?? this.sources.create())
      .finally(() => {
        this.pendingMaster = null;
      });
    this.found = await this.pendingMaster;
    return this.found.bytes;
  }

  /** Takes up the file that `swap` puts in place. Its `open` throws if a start would refuse that file. */
  async reload(swap: (open: () => void) => void): Promise<void> {
    let { records } = this;
    this.whileClosed(() =>
      swap(() => {
        this.database = new ConfigDatabase(this.startup.configPath);
        try {
          records = this.load();
        } finally {
          this.database.close();
        }
      }),
    );
    this.records = records;
    this.publish();
    await this.unlock();
  }

  /** Writes the configuration in use to a new file, once `moveAway` has taken the old one. */
  rewrite(moveAway: () => void): void {
    this.whileClosed(moveAway);
    this.database.save(copyOf(), this.records, 'recovery');
    this.publish();
  }

  close(): void {
    this.listeners.clear();
    this.database.close();
  }

  private load(): Records {
    const stored = this.database.load();
    const records = copyOf(stored);
    applyEnvironment(records, this.startup.environment, this.kinds);
    this.database.save(stored, records, 'environment');
    return records;
  }

  private whileClosed(work: () => void): void {
    this.database.close();
    try {
      work();
    } finally {
      this.database = new ConfigDatabase(this.startup.configPath);
    }
  }

  private neededFingerprint(): string | null {
    return [...this.records.backend.values()].find(({ key }) => key)?.key?.master_fingerprint ?? null;
  }

  /** A key that was found for a save that then failed may not be the one that the stored keys need. */
  private get master(): MasterKey | null {
    return fitting(this.found, this.neededFingerprint());
  }

  private adopt(key: MasterKey | null): void {
    if (this.master || this.pendingMaster || !fitting(key, this.neededFingerprint())) return;
    this.found = key;
    this.publish();
  }

  private publish(): void {
    this.snapshot = buildSnapshot(this.snapshot.version + 1, this.records, this.startup, this.master?.bytes);
    for (const listener of this.listeners) listener(this.snapshot);
  }
}
