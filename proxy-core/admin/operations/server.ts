import { z } from 'zod';
import type { Receipt } from '../../collect/batch';
import { batchSchema } from '../../collect/batch';
import type { BackupsView } from '../../contract/backups';
import type { SessionView } from '../../contract/config-api';
import type { DoctorReport } from '../../contract/doctor';
import type { CoreStatus, LiveEvent } from '../../contract/live';
import type { ParallelView } from '../../contract/parallel';
import { restoreSchema } from '../backup-routes';
import { type Operations, typed } from './operation';

export const server = {
  'GET /health': {
    summary: 'Answers once requests can be routed',
    answer: typed<Pick<CoreStatus, 'status' | 'version' | 'instance' | 'dropped_rows' | 'damaged_databases'>>(),
    access: 'anyone',
  },
  'GET /v1/session': { summary: 'Whether the caller may use this API', answer: typed<SessionView>(), access: 'anyone' },
  'POST /v1/session': {
    summary: 'Sign in with the admin password, for a cookie',
    body: z.object({ password: z.string() }),
    answer: typed<SessionView>(),
    access: 'anyone',
  },
  'DELETE /v1/session': { summary: 'Sign out', answer: typed<SessionView>(), access: 'anyone' },
  'GET /v1/status': { summary: 'The address and state of the proxy', answer: typed<CoreStatus>() },
  'GET /v1/events': {
    summary: 'Events that say what has changed',
    answer: typed<LiveEvent>(),
    mediaType: 'text/event-stream',
  },
  'POST /v1/doctor': {
    summary: 'Check port, keychain, data folder, backends and agents',
    answer: typed<DoctorReport>(),
  },
  'GET /v1/dashboard/parallel': { summary: 'The lanes and figures of each engine', answer: typed<ParallelView>() },
  'GET /metrics': { summary: 'Metrics for Prometheus', answer: typed<string>(), mediaType: 'text/plain' },
  'POST /v1/collect/:backend': {
    summary: "Take a batch of reports from an engine's plugin",
    body: batchSchema,
    answer: typed<Receipt>(),
    access: 'collectToken',
  },

  'GET /v1/backups': { summary: 'List the backups', answer: typed<BackupsView>() },
  'POST /v1/backups': { summary: 'Back up both databases now', answer: typed<BackupsView>() },
  'POST /v1/backups/restore': {
    summary: 'Restore a backup',
    body: restoreSchema,
    answer: typed<BackupsView>(),
  },
  'DELETE /v1/backups/damage/:database': {
    summary: 'Decline the backup that was offered for a damaged database',
    answer: typed<BackupsView>(),
  },
} satisfies Operations;
