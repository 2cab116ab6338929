export const JOURNAL_SCHEMA = `
  CREATE TABLE conductor_events (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE,
    ts_ms INTEGER, request_id TEXT, session_key TEXT, kind TEXT, task TEXT, mode TEXT, client_kind TEXT, user TEXT,
    profile TEXT, backend TEXT, model TEXT, feature TEXT, acted INTEGER, outcome TEXT,
    label TEXT, label_note TEXT, label_class TEXT, labelled_at INTEGER,
    class_id TEXT, confidence REAL, source TEXT, kept INTEGER, stages TEXT, classifier_ms REAL, effort TEXT,
    decisions TEXT, injected TEXT, replayed TEXT, shadow TEXT, changed INTEGER, extra TEXT,
    guard TEXT, sp TEXT, rule TEXT, "trigger" TEXT, decision TEXT, "action" TEXT, hidden_tokens INTEGER,
    tokens_at_cut INTEGER, detail TEXT, excerpt_id TEXT, hidden_text_id TEXT
  );
  CREATE INDEX conductor_events_by_time ON conductor_events (ts_ms, kind, session_key);
  CREATE INDEX conductor_events_by_kind ON conductor_events (kind);
  CREATE INDEX conductor_events_by_request ON conductor_events (request_id);
  CREATE INDEX conductor_events_by_session ON conductor_events (session_key);

  -- Each text once, under its hash, with the time of the last row that named it.
  CREATE TABLE conductor_texts (id TEXT PRIMARY KEY, ts_ms INTEGER, text TEXT);
  CREATE INDEX conductor_texts_by_time ON conductor_texts (ts_ms);
`;

/** The columns that an entry fills, by how they are stored. */
export const PLAIN_COLUMNS = [
  ...['ts_ms', 'request_id', 'session_key', 'kind', 'task', 'mode', 'client_kind', 'user', 'profile', 'backend'],
  ...['model', 'feature', 'outcome', 'class_id', 'confidence', 'source', 'classifier_ms', 'effort'],
  ...['guard', 'sp', 'rule', 'trigger', 'decision', 'action', 'hidden_tokens', 'tokens_at_cut'],
];
export const FLAG_COLUMNS = ['acted', 'kept', 'changed'];
export const JSON_COLUMNS = ['stages', 'decisions', 'injected', 'replayed', 'shadow', 'extra', 'detail'];
