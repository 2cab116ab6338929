import { z } from 'zod';
import type {
  CompareView,
  ConductorOverview,
  DocumentName,
  DocumentValues,
  DocumentVersion,
  DocumentView,
  MonitorSettings,
} from '../../contract/conductor';
import { changeSchema, compareQuerySchema } from '../../contract/conductor';
import type { JournalKind, JournalRow, JournalTexts } from '../../contract/journal';
import { labelSchema } from '../../contract/journal';
import type { SessionSummary } from '../../contract/journal-reports';
import { journalQuerySchema } from '../../contract/journal-reports';
import type { DeciderHealth, LayaReply } from '../../contract/laya';
import { layaQuestionSchema } from '../../contract/laya';
import type { Page } from '../../contract/ledger';
import type { LibraryView } from '../../contract/library';
import type { MemoryOverview, Note, NotesView } from '../../contract/memory';
import { noteFieldsSchema } from '../../contract/memory';
import type { PackageReport, RouteTest } from '../../contract/plan';
import { routeTestSchema } from '../../contract/plan';
import { type Operations, typed } from './operation';

type DocumentValue = DocumentValues[DocumentName];

export const conductor = {
  'GET /v1/conductor': { summary: 'The guards, and the last 24 hours', answer: typed<ConductorOverview>() },
  'GET /v1/conductor/documents/:name': { summary: 'A settings document', answer: typed<DocumentView<DocumentValue>>() },
  'PUT /v1/conductor/documents/:name': {
    summary: 'Save a new version of it',
    body: changeSchema.extend({ value: z.looseObject({}) }),
    answer: typed<DocumentView<DocumentValue>>(),
  },
  'GET /v1/conductor/documents/:name/versions': {
    summary: 'Its versions',
    answer: typed<{ data: DocumentVersion<DocumentValue>[] }>(),
  },
  'POST /v1/conductor/documents/:name/restore': {
    summary: 'Save an earlier version again',
    body: changeSchema.partial().extend({ version: z.int() }),
    answer: typed<DocumentView<DocumentValue>>(),
  },

  'GET /v1/conductor/journal': {
    summary: 'The journal, newest first',
    query: journalQuerySchema,
    answer: typed<Page<JournalRow>>(),
  },
  'GET /v1/conductor/decisions/:id': { summary: 'One row, with its texts', answer: typed<JournalRow & JournalTexts>() },
  'POST /v1/conductor/decisions/:id/label': {
    summary: 'Label a decision',
    body: labelSchema,
    answer: typed<JournalRow & JournalTexts>(),
  },
  'GET /v1/conductor/sessions': { summary: 'The latest sessions', answer: typed<{ data: SessionSummary[] }>() },
  'GET /v1/conductor/texts': {
    summary: 'Download what the conductor told the model in a session',
    query: z.object({ session_key: z.string() }),
    answer: typed<{
      session_key: string;
      data: { ts_ms: number; request_id: string; kind: JournalKind; sent: boolean; text: string }[];
    }>(),
  },
  'DELETE /v1/conductor/texts': { summary: 'Erase every kept text', answer: typed<{ erased: number }>() },
  'GET /v1/conductor/compare': {
    summary: 'Precision by backend, guard and mode',
    query: compareQuerySchema,
    answer: typed<CompareView>(),
  },
  'PUT /v1/conductor/promotions/:backend/:guard': {
    summary: 'Let a guard act on a backend',
    query: compareQuerySchema,
    answer: typed<DocumentView<MonitorSettings>>(),
  },
  'DELETE /v1/conductor/promotions/:backend/:guard': {
    summary: 'Undo a promotion',
    answer: typed<DocumentView<MonitorSettings>>(),
  },

  'POST /v1/conductor/route': {
    summary: 'What a first message would get',
    body: routeTestSchema,
    answer: typed<RouteTest>(),
  },
  'GET /v1/conductor/packages': { summary: 'The packages', answer: typed<{ data: PackageReport[] }>() },
  'GET /v1/conductor/library': {
    summary: 'List or search the skills',
    query: z.object({ q: z.string().optional() }),
    answer: typed<LibraryView>(),
  },
  'GET /v1/conductor/decider': { summary: "The decider's state", answer: typed<DeciderHealth>() },
  'POST /v1/conductor/decider/ask': {
    summary: 'Ask the decider',
    body: layaQuestionSchema,
    answer: typed<LayaReply>(),
  },

  'GET /v1/conductor/memory': { summary: 'The owners of notes', answer: typed<MemoryOverview>() },
  'GET /v1/conductor/memory/:owner/notes': { summary: "An owner's notes", answer: typed<NotesView>() },
  'POST /v1/conductor/memory/:owner/notes': {
    summary: 'Write a note',
    body: noteFieldsSchema,
    answer: typed<Note>(),
    status: 201,
  },
  'PATCH /v1/conductor/memory/:owner/notes/:id': {
    summary: 'Change, accept or archive a note',
    changes: noteFieldsSchema.safeExtend({ base_revision: z.string().optional() }),
    answer: typed<Note>(),
  },
  'DELETE /v1/conductor/memory/:owner/notes/:id': { summary: 'Delete a note' },
} satisfies Operations;
