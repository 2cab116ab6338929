import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import type { AuditRow } from '../contract/config-api';
import { StartError } from '../contract/start';
import { assertWhole, DamagedDatabase, sqliteCode } from '../storage/damage';
import { type DatabaseFormat, inspectClosedFile, openOwnDatabase } from '../storage/own-database';
import type { Database } from '../storage/sqlite';
import { backendOf, copyOf, RECORD_SCHEMAS, RECORD_TYPES, type Records, type RecordType } from './records';

export const CONFIG_FORMAT: DatabaseFormat = {
  name: 'the config database',
  fileName: 'config.db',
  mainTable: 'records',
  applicationId: 0x54_44_43_46, // "TDCF"
  migrations: [
    `CREATE TABLE records (
       position INTEGER PRIMARY KEY,
       type TEXT NOT NULL,
       id TEXT NOT NULL,
       version INTEGER NOT NULL,
       data TEXT NOT NULL,
       UNIQUE (type, id)
     ) STRICT;
     CREATE TABLE audit (
       id INTEGER PRIMARY KEY AUTOINCREMENT,
       ts_ms INTEGER NOT NULL,
       actor TEXT NOT NULL,
       action TEXT NOT NULL,
       subject TEXT NOT NULL,
       fields TEXT NOT NULL
     ) STRICT;`,
  ],
};

type Fields = Readonly<Record<string, unknown>>;

/** `config.db`. A record's version is the id of its latest audit row, so it is never used twice. */
export class ConfigDatabase {
  private readonly db: Database;

  constructor(path: string) {
    inspectClosedFile(path, CONFIG_FORMAT);
    this.db = openEvenOnFullDisk(path);
    // Changes are rare, and one that was acknowledged must survive a power cut.
    this.db.pragma('synchronous = FULL');
    this.db.pragma('secure_delete = ON');
  }

  load(): Records {
    assertWhole(this.db);
    const garbled = this.db.prepare('SELECT 1 FROM records WHERE NOT json_valid(data)').get();
    if (garbled) throw new DamagedDatabase(this.db.name, 'a record is garbled');
    const records = copyOf();
    const select = this.db.prepare<[], { type: RecordType; id: string; data: string }>(
      'SELECT type, id, data FROM records ORDER BY position',
    );
    for (const { type, id, data } of select.all()) {
      const ofType: Map<string, Fields> = records[type];
      ofType.set(id, this.parse(type, id, data));
    }
    return records;
  }

  /** Writes what differs, with an audit row each, in one transaction. */
  save(before: Records, after: Records, actor: string): void {
    this.db.transaction(() => {
      for (const type of RECORD_TYPES) {
        for (const id of new Set([...before[type].keys(), ...after[type].keys()])) {
          const [old, next] = [before[type].get(id), after[type].get(id)];
          if (!isDeepStrictEqual(old, next)) this.write(type, id, old, next, actor);
        }
      }
    })();
  }

  versionOf(type: RecordType, id: string): number {
    const select = this.db.prepare<string[], number>('SELECT version FROM records WHERE type = ? AND id = ?');
    return select.pluck().get(type, id) ?? 0;
  }

  /** Newest first. */
  audit(limit: number, beforeId = Number.MAX_SAFE_INTEGER): AuditRow[] {
    return this.db
      .prepare<number[], Omit<AuditRow, 'fields'> & { fields: string }>(
        'SELECT * FROM audit WHERE id < ? ORDER BY id DESC LIMIT ?',
      )
      .all(beforeId, limit)
      .map((row) => ({ ...row, fields: JSON.parse(row.fields) }));
  }

  close(): void {
    this.db.close();
  }

  private parse(type: RecordType, id: string, data: string): Fields {
    const record = RECORD_SCHEMAS[type]?.safeParse(JSON.parse(data)).data;
    if (record) return record;
    // New fields need no migration, so the format's number does not tell.
    throw new StartError(
      `${this.db.name} holds settings of ${type} "${id}" that this version does not know. If a newer Tandem Dash wrote it, update the app.`,
    );
  }

  private write(type: RecordType, id: string, old: Fields | undefined, next: Fields | undefined, actor: string): void {
    const run = (sql: string, ...values: unknown[]) => this.db.prepare(sql).run(values);
    const { action, subject, fields } = describeChange(type, id, old, next);
    const version = run(
      'INSERT INTO audit (ts_ms, actor, action, subject, fields) VALUES (?, ?, ?, ?, ?)',
      Date.now(),
      actor,
      action,
      subject,
      JSON.stringify(fields),
    ).lastInsertRowid;
    if (next) {
      run(
        `INSERT INTO records (type, id, version, data) VALUES (?, ?, ?, ?)
         ON CONFLICT (type, id) DO UPDATE SET version = excluded.version, data = excluded.data`,
        type,
        id,
        version,
        JSON.stringify(next),
      );
    } else run('DELETE FROM records WHERE type = ? AND id = ?', type, id);
    // A model is edited as part of its backend, under the backend's version.
    if (type === 'model')
      run("UPDATE records SET version = ? WHERE type = 'backend' AND id = ?", version, backendOf(id));
  }
}

function openEvenOnFullDisk(path: string): Database {
  try {
    return openOwnDatabase(path, CONFIG_FORMAT);
  } catch (error) {
    if (!/^SQLITE_(IOERR_SHM|FULL)/.test(sqliteCode(error))) throw error;
    return openOwnDatabase(path, CONFIG_FORMAT, { exclusive: true });
  }
}

function describeChange(type: RecordType, id: string, old: Fields | undefined, next: Fields | undefined) {
  // Models, rules and settings exist, with their defaults, before their first record is written.
  const isNew = !old && (type === 'backend' || type === 'user');
  const shape: Record<string, z.ZodType> = RECORD_SCHEMAS[type].shape;
  const before = (field: string) => (old ? old[field] : shape[field]?.safeParse(undefined).data) ?? null;
  return {
    action: `${type}.${next ? (isNew ? 'create' : 'update') : 'delete'}`,
    subject: { backend: id, model: id, launch: id, user: (next ?? old)?.label, rules: type, settings: type }[type],
    fields: Object.keys(next ?? {}).filter((field) => !isDeepStrictEqual(before(field), next?.[field])),
  };
}
