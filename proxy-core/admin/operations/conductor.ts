import { z } from 'zod';
import { changeSchema, compareQuerySchema } from '../../contract/conductor';
import { labelSchema } from '../../contract/journal';
import { journalQuerySchema } from '../../contract/journal-reports';
import { layaQuestionSchema } from '../../contract/laya';
import { noteFieldsSchema } from '../../contract/memory';
import { routeTestSchema } from '../../contract/plan';
import type { Operations } from './operation';

const DOCUMENT = 'DocumentView<DocumentValues[name]>';
const MONITOR = 'DocumentView<MonitorSettings>';

export const conductor: Operations = {
  'GET /v1/conductor': { summary: 'The guards, and the last 24 hours', answer: 'ConductorOverview' },
  'GET /v1/conductor/documents/:name': { summary: 'A settings document', answer: DOCUMENT },
  'PUT /v1/conductor/documents/:name': {
    summary: 'Save a new version of it',
    body: changeSchema.extend({ value: z.looseObject({}) }),
    answer: DOCUMENT,
  },
  'GET /v1/conductor/documents/:name/versions': {
    summary: 'Its versions',
    answer: '{ data: DocumentVersion<DocumentValues[name]>[] }',
  },
  'POST /v1/conductor/documents/:name/restore': {
    summary: 'Save an earlier version again',
    body: changeSchema.partial().extend({ version: z.int() }),
    answer: DOCUMENT,
  },

  'GET /v1/conductor/journal': {
    summary: 'The journal, newest first',
    query: journalQuerySchema,
    answer: 'Page<JournalRow>',
  },
  'GET /v1/conductor/decisions/:id': { summary: 'One row, with its texts', answer: 'JournalRow & JournalTexts' },
  'POST /v1/conductor/decisions/:id/label': {
    summary: 'Label a decision',
    body: labelSchema,
    answer: 'JournalRow & JournalTexts',
  },
  'GET /v1/conductor/sessions': { summary: 'The latest sessions', answer: '{ data: SessionSummary[] }' },
  'GET /v1/conductor/texts': {
    summary: 'Download what the conductor told the model in a session',
    query: z.object({ session_key: z.string() }),
    answer:
      '{ session_key: string; data: { ts_ms: number; request_id: string; kind: JournalKind; sent: boolean; text: string }[] }',
  },
  'DELETE /v1/conductor/texts': { summary: 'Erase every kept text', answer: '{ erased: number }' },
  'GET /v1/conductor/compare': {
    summary: 'Precision by backend, guard and mode',
    query: compareQuerySchema,
    answer: 'CompareView',
  },
  'PUT /v1/conductor/promotions/:backend/:guard': {
    summary: 'Let a guard act on a backend',
    query: compareQuerySchema,
    answer: MONITOR,
  },
  'DELETE /v1/conductor/promotions/:backend/:guard': { summary: 'Undo a promotion', answer: MONITOR },

  'POST /v1/conductor/route': { summary: 'What a first message would get', body: routeTestSchema, answer: 'RouteTest' },
  'GET /v1/conductor/packages': { summary: 'The packages', answer: '{ data: PackageReport[] }' },
  'GET /v1/conductor/library': {
    summary: 'List or search the skills',
    query: z.object({ q: z.string().optional() }),
    answer: 'LibraryView',
  },
  'GET /v1/conductor/decider': { summary: "The decider's state", answer: 'DeciderHealth' },
  'POST /v1/conductor/decider/ask': { summary: 'Ask the decider', body: layaQuestionSchema, answer: 'LayaReply' },

  'GET /v1/conductor/memory': { summary: 'The owners of notes', answer: 'MemoryOverview' },
  'GET /v1/conductor/memory/:owner/notes': { summary: "An owner's notes", answer: 'NotesView' },
  'POST /v1/conductor/memory/:owner/notes': {
    summary: 'Write a note',
    body: noteFieldsSchema,
    answer: 'Note',
    status: 201,
  },
  'PATCH /v1/conductor/memory/:owner/notes/:id': {
    summary: 'Change, accept or archive a note',
    changes: noteFieldsSchema.safeExtend({ base_revision: z.string().optional() }),
    answer: 'Note',
  },
  'DELETE /v1/conductor/memory/:owner/notes/:id': { summary: 'Delete a note' },
};
