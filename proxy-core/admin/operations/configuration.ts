import { z } from 'zod';
import { KIND_INFOS } from '../../backends/kinds';
import { trialSchema } from '../../config/backend-edits';
import { engineSchema } from '../../config/launch-edits';
import { backendInputSchema } from '../../config/reference';
import { modelSettingsSchema, ruleSchema, settingsSchema, userFieldsSchema } from '../../contract/config';
import { connectRequestSchema, undoRequestSchema } from '../../contract/connect';
import { auditQuerySchema, deleteQuerySchema } from '../config-routes';
import { modelSchema } from '../setup-routes';
import type { Operations } from './operation';

const backend = backendInputSchema(KIND_INFOS.map(({ id }) => id));
const versioned = (schema: z.ZodObject) =>
  schema.safeExtend({
    base_version: z.int().optional().describe('The version last seen. If it is stale, the answer is 409.'),
  });

export const configuration: Operations = {
  'GET /v1/config': { summary: 'The whole configuration, without keys', answer: 'ConfigView' },
  'GET /v1/config/audit': {
    summary: 'Who changed what, newest first',
    query: auditQuerySchema,
    answer: 'Page<AuditRow>',
  },
  'GET /v1/config/settings': { summary: 'The settings', answer: "ConfigView['settings']" },
  'PATCH /v1/config/settings': {
    summary: 'Change settings',
    changes: versioned(settingsSchema),
    answer: "ConfigView['settings']",
  },
  'GET /v1/config/prices/seed': { summary: 'The list prices that ship with this version', answer: 'PriceList' },

  'GET /v1/config/backends': { summary: 'List the backends', answer: '{ data: BackendView[] }' },
  'POST /v1/config/backends': { summary: 'Add a backend', body: backend, answer: 'BackendView', status: 201 },
  'GET /v1/config/backends/:id': { summary: 'One backend', answer: 'BackendView' },
  'PATCH /v1/config/backends/:id': {
    summary: 'Change a backend; a null key removes the key',
    changes: versioned(backend),
    answer: 'BackendView',
  },
  'DELETE /v1/config/backends/:id': { summary: 'Remove a backend', query: deleteQuerySchema },
  'POST /v1/config/backends/:id/test': { summary: 'Probe a backend now', answer: 'ProbeResult' },
  'PUT /v1/config/backends/:id/models/:model{.+}': {
    summary: "Change a model's settings",
    changes: versioned(modelSettingsSchema),
    answer: 'BackendView',
  },
  'DELETE /v1/config/backends/:id/models/:model{.+}': { summary: "Reset a model's settings", query: deleteQuerySchema },
  'POST /v1/config/test': { summary: 'Probe a backend that is not saved', body: trialSchema, answer: 'ProbeResult' },
  'POST /v1/config/detect': {
    summary: 'Look for engines on their usual loopback ports',
    answer: '{ data: DetectedEngine[] }',
  },
  'POST /v1/config/test-message': {
    summary: 'Send one short, metered request',
    body: modelSchema,
    answer: 'TestMessageResult',
  },

  'GET /v1/config/rules': { summary: 'List the routing rules', answer: '{ data: RuleView[]; version: number }' },
  'PUT /v1/config/rules': {
    summary: 'Replace the routing rules',
    body: versioned(z.strictObject({ rules: z.array(ruleSchema) })),
    answer: '{ data: RuleView[]; version: number }',
  },
  'GET /v1/config/route': { summary: 'Where a model id goes, and why', query: modelSchema, answer: 'RouteExplanation' },

  'GET /v1/config/users': { summary: 'List the users', answer: '{ data: UserView[] }' },
  'POST /v1/config/users': {
    summary: 'Make a user key, which is shown this once',
    body: userFieldsSchema,
    answer: 'UserView & { key: string }',
    status: 201,
  },
  'GET /v1/config/users/:id': { summary: 'One user', answer: 'UserView' },
  'PATCH /v1/config/users/:id': { summary: 'Change a user', changes: versioned(userFieldsSchema), answer: 'UserView' },
  'DELETE /v1/config/users/:id': { summary: 'Revoke a user key', query: deleteQuerySchema },

  'POST /v1/config/collect-token': {
    summary: "The token that engines' plugins report with",
    answer: '{ token: string }',
  },
  'GET /v1/config/launches': {
    summary: 'The engines that `launch` has started',
    answer: '{ data: { backend: string; pid: number; started_ms: number }[] }',
  },
  'POST /v1/config/launches': {
    summary: 'Add or update the backend of an engine that is about to start',
    body: engineSchema,
    answer: '{ id: string }',
  },
  'PUT /v1/config/launches/:id': {
    summary: "Record an engine's process",
    body: z.strictObject({ pid: z.int().positive() }),
    answer: '{ pid: number; started_ms: number }',
  },

  'GET /v1/connect': { summary: 'The address, the models and the state of each agent', answer: 'ConnectView' },
  'GET /v1/connect/target': {
    summary: 'What an agent must be told in order to use a model',
    query: modelSchema,
    answer: 'ConnectTarget',
  },
  'POST /v1/connect/:client': {
    summary: "Patch an agent's config; local callers only",
    body: connectRequestSchema,
    answer: 'ConnectChange',
  },
  'POST /v1/connect/:client/undo': {
    summary: 'Undo that; local callers only',
    body: undoRequestSchema,
    answer: 'ConnectChange',
  },
};
