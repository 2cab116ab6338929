import { usageFilterSchema as query } from '../../contract/usage-filter';
import { exportSchema, pageSchema } from '../usage-routes';
import type { Operations } from './operation';

export const usage: Operations = {
  'GET /v1/usage/totals': { summary: 'Requests, tokens and cost', query, answer: 'UsageTotals' },
  'GET /v1/usage/series': { summary: 'The totals over time', query, answer: 'UsageSeries' },
  'GET /v1/usage/breakdown': {
    summary: 'The totals by backend, model, user and client',
    query,
    answer: 'UsageBreakdown',
  },
  'GET /v1/usage/speeds': { summary: 'Distributions of latency and speed', query, answer: 'UsageSpeeds' },
  'GET /v1/usage/heatmap': { summary: 'The totals by day', query, answer: 'UsageHeatmap' },
  'GET /v1/usage/facets': { summary: 'The values that the filters can take', answer: 'UsageFacets' },
  'GET /v1/usage/storage': { summary: 'Whether the ledger is being written', answer: 'LedgerHealth' },
  'GET /v1/usage/requests': { summary: 'Ended requests, newest first', query: pageSchema, answer: 'Page<LedgerRow>' },
  'GET /v1/usage/requests/:id': { summary: 'One request, with its attempts', answer: 'LedgerRow' },
  'GET /v1/usage/export': {
    summary: 'Download requests as CSV, or as JSON',
    query: exportSchema,
    answer: 'string',
    mediaType: 'text/csv',
  },
  'GET /v1/usage/running': { summary: 'Requests that are running', answer: '{ data: RunningRequest[] }' },
  'DELETE /v1/usage/running/:id': { summary: 'Cancel a running request' },
  'GET /v1/usage/budgets': { summary: 'Each budget and what is spent of it', answer: '{ data: BudgetStatus[] }' },
};
