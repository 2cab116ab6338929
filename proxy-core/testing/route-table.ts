/** Reads lines such as `GET,POST /path` into one `METHOD /path` for each method. */
const routes = (lines: string): string[] =>
  [...lines.matchAll(/(\S+) (\S+)/g)].flatMap(([, methods = '', path]) =>
    methods.split(',').map((method) => `${method} ${path}`),
  );

/** Every route, by who may call it. `e2e/trust/callers.spec.ts` says what each caller must get from each group. */
export const ROUTES = {
  model: routes(`
    POST /v1/chat/completions
    POST /v1/completions
    POST /v1/embeddings
    POST /v1/messages
    POST /v1/messages/count_tokens
    GET /v1/models
    GET /v1/models/:id
    POST /v1/responses
  `),
  library: routes(`
    POST /v1/laya/ask
    GET /v1/library
    GET /v1/library/:name
    GET /v1/library/search
  `),
  collect: routes('POST /v1/collect/:backend'),
  admin: routes(`
    GET /metrics
    GET,POST /v1/backups
    DELETE /v1/backups/damage/:database
    POST /v1/backups/restore
    GET /v1/conductor
    GET /v1/conductor/compare
    GET /v1/conductor/decider
    POST /v1/conductor/decider/ask
    GET /v1/conductor/decisions/:id
    POST /v1/conductor/decisions/:id/label
    GET,PUT /v1/conductor/documents/:name
    POST /v1/conductor/documents/:name/restore
    GET /v1/conductor/documents/:name/versions
    GET /v1/conductor/journal
    GET /v1/conductor/library
    GET /v1/conductor/memory
    GET,POST /v1/conductor/memory/:owner/notes
    PATCH,DELETE /v1/conductor/memory/:owner/notes/:id
    GET /v1/conductor/packages
    PUT,DELETE /v1/conductor/promotions/:backend/:guard
    POST /v1/conductor/route
    GET /v1/conductor/sessions
    GET,DELETE /v1/conductor/texts
    GET /v1/config
    GET /v1/config/audit
    GET,POST /v1/config/backends
    GET,PATCH,DELETE /v1/config/backends/:id
    PUT,DELETE /v1/config/backends/:id/models/:model{.+}
    POST /v1/config/backends/:id/test
    POST /v1/config/collect-token
    POST /v1/config/detect
    GET,POST /v1/config/launches
    PUT /v1/config/launches/:id
    GET /v1/config/prices/seed
    GET /v1/config/route
    GET,PUT /v1/config/rules
    GET,PATCH /v1/config/settings
    POST /v1/config/test
    POST /v1/config/test-message
    GET,POST /v1/config/users
    GET,PATCH,DELETE /v1/config/users/:id
    GET /v1/connect
    POST /v1/connect/*
    GET /v1/connect/target
    GET /v1/dashboard/parallel
    POST /v1/doctor
    GET /v1/events
    GET /v1/status
    GET /v1/usage/breakdown
    GET /v1/usage/budgets
    GET /v1/usage/export
    GET /v1/usage/facets
    GET /v1/usage/heatmap
    GET /v1/usage/requests
    GET /v1/usage/requests/:id
    GET /v1/usage/running
    DELETE /v1/usage/running/:id
    GET /v1/usage/series
    GET /v1/usage/speeds
    GET /v1/usage/storage
    GET /v1/usage/totals
  `),
  /** These write to the home folder of whoever runs the app. */
  home: routes(`
    POST /v1/connect/:client
    POST /v1/connect/:client/undo
  `),
  signIn: routes('POST /v1/session'),
  /** Last, because one of them signs out. */
  open: routes(`
    GET /
    GET /dashboard
    GET /dashboard/*
    GET /health
    GET,DELETE /v1/session
  `),
};
