import { z } from 'zod';
import { trialSchema } from '../../config/backend-edits';
import { engineSchema, processSchema } from '../../config/launch-edits';
import { rulesInputSchema } from '../../config/rule-edits';
import { backendFieldsSchema, modelSettingsSchema, settingsSchema, userFieldsSchema } from '../../contract/config';
import type { AuditRow, BackendView, ConfigView, RuleView, UserView } from '../../contract/config-api';
import type { ConnectChange, ConnectTarget, ConnectView } from '../../contract/connect';
import { connectRequestSchema, undoRequestSchema } from '../../contract/connect';
import type { DetectedEngine, ProbeResult, RouteExplanation, TestMessageResult } from '../../contract/fleet';
import type { Page } from '../../contract/ledger';
import type { PriceList } from '../../contract/price';
import { auditQuerySchema, deleteQuerySchema } from '../config-routes';
import { modelSchema } from '../setup-routes';
import { type Operations, typed } from './operation';

export const backendInputSchema = backendFieldsSchema.extend({
  kind: z.string().describe('One of the `kinds` of GET /v1/config, such as ollama, vllm or openai.'),
  url: z.string().optional().describe('A cloud kind fills in its own.'),
  key: z.string().nullish().meta({ writeOnly: true }),
});
const versioned = (schema: z.ZodObject) =>
  schema.safeExtend({
    base_version: z.int().optional().describe('The version last seen. If it is stale, the answer is 409.'),
  });

export const configuration = {
  'GET /v1/config': { summary: 'The whole configuration, without keys', answer: typed<ConfigView>() },
  'GET /v1/config/audit': {
    summary: 'Who changed what, newest first',
    query: auditQuerySchema,
    answer: typed<Page<AuditRow>>(),
  },
  'GET /v1/config/settings': { summary: 'The settings', answer: typed<ConfigView['settings']>() },
  'PATCH /v1/config/settings': {
    summary: 'Change settings',
    changes: versioned(settingsSchema),
    answer: typed<ConfigView['settings']>(),
  },
  'GET /v1/config/prices/seed': { summary: 'The list prices that ship with this version', answer: typed<PriceList>() },

  'GET /v1/config/backends': { summary: 'List the backends', answer: typed<{ data: BackendView[] }>() },
  'POST /v1/config/backends': {
    summary: 'Add a backend',
    body: backendInputSchema,
    answer: typed<BackendView>(),
    status: 201,
  },
  'GET /v1/config/backends/:id': { summary: 'One backend', answer: typed<BackendView>() },
  'PATCH /v1/config/backends/:id': {
    summary: 'Change a backend; a null key removes the key',
    changes: versioned(backendInputSchema),
    answer: typed<BackendView>(),
  },
  'DELETE /v1/config/backends/:id': { summary: 'Remove a backend', query: deleteQuerySchema },
  'POST /v1/config/backends/:id/test': { summary: 'Probe a backend now', answer: typed<ProbeResult>() },
  'PUT /v1/config/backends/:id/models/:model{.+}': {
    summary: "Change a model's settings",
    changes: versioned(modelSettingsSchema),
    answer: typed<BackendView>(),
  },
  'DELETE /v1/config/backends/:id/models/:model{.+}': { summary: "Reset a model's settings", query: deleteQuerySchema },
  'POST /v1/config/test': {
    summary: 'Probe a backend that is not saved',
    body: trialSchema,
    answer: typed<ProbeResult>(),
  },
  'POST /v1/config/detect': {
    summary: 'Look for engines on their usual loopback ports',
    answer: typed<{ data: DetectedEngine[] }>(),
  },
  'POST /v1/config/test-message': {
    summary: 'Send one short, metered request',
    body: modelSchema,
    answer: typed<TestMessageResult>(),
  },

  'GET /v1/config/rules': { summary: 'List the routing rules', answer: typed<{ data: RuleView[]; version: number }>() },
  'PUT /v1/config/rules': {
    summary: 'Replace the routing rules',
    body: versioned(rulesInputSchema),
    answer: typed<{ data: RuleView[]; version: number }>(),
  },
  'GET /v1/config/route': {
    summary: 'Where a model id goes, and why',
    query: modelSchema,
    answer: typed<RouteExplanation>(),
  },

  'GET /v1/config/users': { summary: 'List the users', answer: typed<{ data: UserView[] }>() },
  'POST /v1/config/users': {
    summary: 'Make a user key, which is shown this once',
    body: userFieldsSchema,
    answer: typed<UserView & { key: string }>(),
    status: 201,
  },
  'GET /v1/config/users/:id': { summary: 'One user', answer: typed<UserView>() },
  'PATCH /v1/config/users/:id': {
    summary: 'Change a user',
    changes: versioned(userFieldsSchema),
    answer: typed<UserView>(),
  },
  'DELETE /v1/config/users/:id': { summary: 'Revoke a user key', query: deleteQuerySchema },

  'POST /v1/config/collect-token': {
    summary: "The token that engines' plugins report with",
    answer: typed<{ token: string }>(),
  },
  'GET /v1/config/launches': {
    summary: 'The engines that `launch` has started',
    answer: typed<{ data: { backend: string; pid: number; started_ms: number }[] }>(),
  },
  'POST /v1/config/launches': {
    summary: 'Add or update the backend of an engine that is about to start',
    body: engineSchema,
    answer: typed<{ id: string }>(),
  },
  'PUT /v1/config/launches/:id': {
    summary: "Record an engine's process",
    body: processSchema,
    answer: typed<{ pid: number; started_ms: number }>(),
  },

  'GET /v1/connect': { summary: 'The address, the models and the state of each agent', answer: typed<ConnectView>() },
  'GET /v1/connect/target': {
    summary: 'What an agent must be told in order to use a model',
    query: modelSchema,
    answer: typed<ConnectTarget>(),
  },
  'POST /v1/connect/:client': {
    summary: "Patch an agent's config",
    access: 'local',
    body: connectRequestSchema,
    answer: typed<ConnectChange>(),
  },
  'POST /v1/connect/:client/undo': {
    summary: 'Undo that',
    access: 'local',
    body: undoRequestSchema,
    answer: typed<ConnectChange>(),
  },
} satisfies Operations;
