import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { ConfigSource } from '../../contract/config';
import { isWaiting, type MemoryOverview, type MemorySettings } from '../../contract/memory';
import type { ConductedTurn } from '../conducted-turn';
import { namesIn } from '../file-set';
import { knownSecrets } from '../mask-secrets';
import type { NoteChange } from './apply-block';
import { OWNER_ID, ownerLabel, ownerOf, ownerOfAccount } from './owner';
import { Remembering } from './remembering';
import { Shelf } from './shelf';
import { IdleWriter } from './writer';
import { WriterDays } from './writer-days';

const OPEN_SHELVES = 64;

export interface MemoryOptions {
  /** The conductor's. */
  folder: string;
  config: ConfigSource;
  settings(): MemorySettings;
  onChange(): void;
}

/** Notes that outlast a conversation, kept apart for each user. */
export class Memory {
  private readonly root: string;
  private readonly shelves = new LRUCache<string, Shelf>({ max: OPEN_SHELVES });
  private readonly writer: IdleWriter;

  constructor(private readonly options: MemoryOptions) {
    this.root = join(options.folder, 'dash-memory');
    this.writer = new IdleWriter(options.config, options.settings, new WriterDays(options.folder));
  }

  /** For an ordinary turn. Undefined when memory has no part in it. */
  begin(conducted: ConductedTurn, onChange?: (change: NoteChange) => void): Remembering | undefined {
    const mode = conducted.switches.features.memory;
    // Any word but these two restricts the most, so that a typing error never stores what was meant to stay out.
    const allowed = String(conducted.turn.headers['x-tandem-memory'] || 'on').toLowerCase();
    if (mode === 'off' || (allowed !== 'on' && allowed !== 'read')) return undefined;
    const owner = ownerOf(conducted.turn, conducted.session.person);
    if (!owner) return undefined;
    const { writer } = this;
    return new Remembering({
      conducted,
      mode,
      readOnly: allowed === 'read',
      shelf: this.shelf(owner),
      writer,
      onChange,
    });
  }

  compacting(conducted: ConductedTurn): void {
    this.writer.compacting(conducted);
  }

  /** `owner` must match `OWNER_ID`. */
  shelf(owner: string): Shelf {
    const { config, onChange } = this.options;
    const secrets = () => knownSecrets(config.snapshot);
    const shelf = this.shelves.get(owner) ?? new Shelf(join(this.root, owner), secrets, onChange);
    this.shelves.set(owner, shelf);
    return shelf;
  }

  overview(): MemoryOverview {
    const { users } = this.options.config.snapshot;
    const accounts = ['local', ...users.map(({ id }) => id)].map(ownerOfAccount);
    const stored = namesIn(this.root).filter((name) => OWNER_ID.test(name));
    const owners = [...new Set([...accounts, ...stored])].map((id) => {
      const notes = this.shelf(id).active();
      return { id, label: ownerLabel(id, users), notes: notes.length, waiting: notes.filter(isWaiting).length };
    });
    return { owners, writer_today: this.writer.days.today };
  }

  close(): void {
    this.writer.close();
  }
}
