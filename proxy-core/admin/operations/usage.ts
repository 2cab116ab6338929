import type { LedgerRow, Page } from '../../contract/ledger';
import type { BudgetStatus, RunningRequest } from '../../contract/live';
import type {
  LedgerHealth,
  UsageBreakdown,
  UsageFacets,
  UsageHeatmap,
  UsageSeries,
  UsageSpeeds,
  UsageTotals,
} from '../../contract/usage';
import { usageFilterSchema as query } from '../../contract/usage-filter';
import { exportSchema, pageSchema } from '../usage-routes';
import { type Operations, typed } from './operation';

export const usage = {
  'GET /v1/usage/totals': { summary: 'Requests, tokens and cost', query, answer: typed<UsageTotals>() },
  'GET /v1/usage/series': { summary: 'The totals over time', query, answer: typed<UsageSeries>() },
  'GET /v1/usage/breakdown': {
    summary: 'The totals by backend, model, user and client',
    query,
    answer: typed<UsageBreakdown>(),
  },
  'GET /v1/usage/speeds': { summary: 'Distributions of latency and speed', query, answer: typed<UsageSpeeds>() },
  'GET /v1/usage/heatmap': { summary: 'The totals by day', query, answer: typed<UsageHeatmap>() },
  'GET /v1/usage/facets': { summary: 'The values that the filters can take', answer: typed<UsageFacets>() },
  'GET /v1/usage/storage': { summary: 'Whether the ledger is being written', answer: typed<LedgerHealth>() },
  'GET /v1/usage/requests': {
    summary: 'Ended requests, newest first',
    query: pageSchema,
    answer: typed<Page<LedgerRow>>(),
  },
  'GET /v1/usage/requests/:id': { summary: 'One request, with its attempts', answer: typed<LedgerRow>() },
  'GET /v1/usage/export': {
    summary: 'Download requests as CSV, or as JSON',
    query: exportSchema,
    answer: typed<string>(),
    mediaType: 'text/csv',
  },
  'GET /v1/usage/running': { summary: 'Requests that are running', answer: typed<{ data: RunningRequest[] }>() },
  'DELETE /v1/usage/running/:id': { summary: 'Cancel a running request' },
  'GET /v1/usage/budgets': {
    summary: 'Each budget and what is spent of it',
    answer: typed<{ data: BudgetStatus[] }>(),
  },
} satisfies Operations;
