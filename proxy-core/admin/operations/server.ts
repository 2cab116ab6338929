import { z } from 'zod';
import { batchSchema } from '../../collect/batch';
import type { Operations } from './operation';

export const server: Operations = {
  'GET /health': {
    summary: 'Answers once requests can be routed',
    answer: "Pick<CoreStatus, 'status' | 'version' | 'instance' | 'dropped_rows' | 'damaged_databases'>",
    access: 'anyone',
  },
  'GET /v1/session': { summary: 'Whether the caller may use this API', answer: 'SessionView', access: 'anyone' },
  'POST /v1/session': {
    summary: 'Sign in with the admin password, for a cookie',
    body: z.object({ password: z.string() }),
    answer: 'SessionView',
    access: 'anyone',
  },
  'DELETE /v1/session': { summary: 'Sign out', answer: 'SessionView', access: 'anyone' },
  'GET /v1/status': { summary: 'The address and state of the proxy', answer: 'CoreStatus' },
  'GET /v1/events': {
    summary: 'Events that say what has changed',
    answer: 'LiveEvent',
    mediaType: 'text/event-stream',
  },
  'POST /v1/doctor': { summary: 'Check port, keychain, data folder, backends and agents', answer: 'DoctorReport' },
  'GET /v1/dashboard/parallel': { summary: 'The lanes and figures of each engine', answer: 'ParallelView' },
  'GET /metrics': { summary: 'Metrics for Prometheus', answer: 'string', mediaType: 'text/plain' },
  'POST /v1/collect/:backend': {
    summary: "Take a batch of reports from an engine's plugin",
    body: batchSchema,
    answer: 'object',
    access: 'collectToken',
  },

  'GET /v1/backups': { summary: 'List the backups', answer: 'BackupsView' },
  'POST /v1/backups': { summary: 'Back up both databases now', answer: 'BackupsView' },
  'POST /v1/backups/restore': {
    summary: 'Restore a backup',
    body: z.strictObject({ name: z.string() }),
    answer: 'BackupsView',
  },
  'DELETE /v1/backups/damage/:database': {
    summary: 'Decline the backup that was offered for a damaged database',
    answer: 'BackupsView',
  },
};
