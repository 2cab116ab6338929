import { ALL_OPERATIONS } from '../admin/operations';
import type { Operation } from '../admin/operations/operation';
import { ENDPOINT_FACTS } from '../protocols/endpoints';

const SIGN_IN = 'POST /v1/session';
export const PAGES = ['GET /', 'GET /dashboard', 'GET /dashboard/*'];

const openTo = (wanted: Operation['access']): string[] =>
  ALL_OPERATIONS.flatMap(({ route, access }) => (access === wanted && route !== SIGN_IN ? route : []));

/** Every route, by who may call it. `e2e/trust/callers.spec.ts` says what each caller must get from each group. */
export const ROUTES = {
  model: [...Object.values(ENDPOINT_FACTS).map(({ path }) => `POST ${path}`), 'GET /v1/models', 'GET /v1/models/:id'],
  library: ['POST /v1/laya/ask', 'GET /v1/library', 'GET /v1/library/:name', 'GET /v1/library/search'],
  collect: openTo('collectToken'),
  admin: openTo(undefined),
  home: openTo('local'),
  signIn: [SIGN_IN],
  /** Last, because one of them signs out. */
  open: [...PAGES, ...openTo('anyone')],
};
