import { join } from 'node:path';
import { CONFIG_FORMAT } from '../../../proxy-core/config/database';
import { LEDGER_FORMAT } from '../../../proxy-core/ledger/schema';

/** Rises with each migration of either database. */
export const CURRENT_FORMAT = CONFIG_FORMAT.migrations.length + LEDGER_FORMAT.migrations.length - 1;

/** Holds a data folder, and the answers that the version which wrote it gave. */
export const archiveOf = (format: number) => join(__dirname, `format-${format}.tar.gz`);
export const ANSWERS_FILE = 'answers.json';

export const BACKEND_KEY = 'key-of-the-fake-engine';
export const FIXTURE_ENV = {
  TANDEM_SECRETS_KEY: Buffer.alloc(32, 1).toString('base64'),
  TANDEM_USAGE_RETENTION_DAYS: '36500',
};
