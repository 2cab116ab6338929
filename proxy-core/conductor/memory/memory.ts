import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { ConfigSource } from '../../contract/config';
import { isWaiting, type MemoryOverview, type MemorySettings } from '../../contract/memory';
import type { ConductedTurn } from '../conducted-turn';
import { namesIn } from '../files/file-set';
import { knownSecrets } from '../text/mask-secrets';
import type { NoteChange } from './apply-block';
import { OWNER_ID, ownerLabel, ownerOf, ownerOfAccount } from './owner';
import { Remembering } from './remembering';
import type { Shelf } from './shelf';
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
  private shelfModule: Promise<typeof import('./shelf')> | undefined;

  constructor(private readonly options: MemoryOptions) {
    this.root = join(options.folder, 'dash-memory');
    this.writer = new IdleWriter(options.config, options.settings, new WriterDays(options.folder));
  }

  /** Whether memory's text may reach this turn's backend. */
  shows(conducted: ConductedTurn): boolean {
    return accessOf(conducted)?.mode === 'on';
  }

  /** For an ordinary turn. Undefined when memory has no part in it. */
  async begin(conducted: ConductedTurn, onChange: (change: NoteChange) => void): Promise<Remembering | undefined> {
    const access = accessOf(conducted);
    if (!access) return undefined;
    const { mode, readOnly, owner } = access;
    const shelf = await this.openShelf(owner);
    return new Remembering({ conducted, mode, readOnly, shelf, writer: this.writer, onChange });
  }

  compacting(conducted: ConductedTurn): void {
    this.writer.compacting(conducted);
  }

  /** With its files read. `owner` must match `OWNER_ID`. */
  async shelf(owner: string): Promise<Shelf> {
    const shelf = await this.openShelf(owner);
    await shelf.readAhead();
    return shelf;
  }

  async overview(): Promise<MemoryOverview> {
    const { users } = this.options.config.snapshot;
    const accounts = ['local', ...users.map(({ id }) => id)].map(ownerOfAccount);
    const stored = namesIn(this.root).filter((name) => OWNER_ID.test(name));
    const owners = [];
    for (const id of new Set([...accounts, ...stored])) {
      const notes = (await this.shelf(id)).active();
      owners.push({ id, label: ownerLabel(id, users), notes: notes.length, waiting: notes.filter(isWaiting).length });
    }
    return { owners, writer_today: this.writer.days.today };
  }

  close(): void {
    this.writer.close();
  }

  /** Notes need a YAML parser, which is loaded only once they are used. */
  private async openShelf(owner: string): Promise<Shelf> {
    this.shelfModule ??= import('./shelf');
    const { Shelf } = await this.shelfModule;
    const { config, onChange } = this.options;
    const secrets = () => knownSecrets(config.snapshot);
    const known = this.shelves.get(owner);
    if (known) return known;
    const shelf = new Shelf(join(this.root, owner), secrets, onChange);
    this.shelves.set(owner, shelf);
    // A tool turn recalls nothing, but its answer may write a note. A folder that cannot be read is reported then.
    shelf.readAhead().catch(() => {});
    return shelf;
  }
}

function accessOf({ switches, turn, session }: ConductedTurn) {
  const mode = switches.features.memory;
  // Any word but these two restricts the most, so that a typing error never stores what was meant to stay out.
  const allowed = String(turn.headers['x-tandem-memory'] || 'on').toLowerCase();
  if (mode === 'off' || (allowed !== 'on' && allowed !== 'read')) return undefined;
  const owner = ownerOf(turn, session.person);
  return owner ? { mode, owner, readOnly: allowed === 'read' } : undefined;
}
