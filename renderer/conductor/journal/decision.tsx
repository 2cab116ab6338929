import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { formatDateTime, formatDuration } from '../../../proxy-core/contract/format';
import type { JournalRow, JournalTexts } from '../../../proxy-core/contract/journal';
import { withQuery } from '../../api/client';
import { useApi } from '../../api/queries';
import { Drawer } from '../../ui/dialog';
import { Segmented } from '../../ui/segmented';
import { Facts } from '../../ui/stat';
import { decisionPath, useGuardTitle, useLabel } from '../api';
import { ResultBadge } from './columns';
import { stageFacts } from './plan-words';
import { deed, evidence, extraWords, headline, isVerdict, remarks } from './row-words';

const LABELS = [
  { value: 'right', label: 'Right' },
  { value: 'wrong', label: 'Wrong' },
  { value: 'clear', label: 'No label' },
] as const;

const useDecision = (id: number) => useApi<JournalRow & JournalTexts>('journal', decisionPath(id)).data;

export function DecisionDrawer({ row, onClose }: { row: JournalRow; onClose(): void }) {
  const label = useLabel();
  const saved = (useDecision(row.id) ?? row).label ?? 'clear';
  const footer = isVerdict(row) && (
    <>
      <p className="flex-1">Was this right?</p>
      <Segmented
        label="Label"
        options={LABELS}
        value={label.isPending ? label.variables.label : saved}
        onChange={(chosen) => label.mutate({ id: row.id, label: chosen })}
      />
    </>
  );
  return (
    <Drawer
      title={headline(row, useGuardTitle())}
      description={formatDateTime(row.ts_ms)}
      onClose={onClose}
      footer={footer}
    >
      <Decision listed={row} />
    </Drawer>
  );
}

/** All that is needed to judge a row. Give it a key, so that one row's texts never show under another. */
export function Decision({ listed }: { listed: JournalRow }) {
  const full = useDecision(listed.id);
  const row = full ?? listed;
  return (
    <div className="grid grid-cols-1 gap-4">
      <p>{evidence(row)}</p>
      {full?.excerpt && (
        <Quote
          caption={
            row.outcome === 'fault' ? 'The error' : row.kind === 'monitor' ? 'The model wrote' : 'The user wrote'
          }
        >
          {full.excerpt}
        </Quote>
      )}
      {full && !full.excerpt && isVerdict(row) && (
        <p className="text-muted">No text goes with this row: there was none, or it is not kept.</p>
      )}
      <div>
        <p className="flex items-center gap-2 font-medium">
          {deed(row)} <ResultBadge row={row} />
        </p>
        <p className="text-muted">{remarks(row).join(' ')}</p>
      </div>
      {full?.hidden_text && (
        <Quote caption={row.acted ? 'The model was told' : 'The model would have been told'}>{full.hidden_text}</Quote>
      )}
      <Facts facts={factsOf(row)} />
    </div>
  );
}

function factsOf(row: JournalRow): [string, ReactNode][] {
  const facts: [string, ReactNode][] = stageFacts(row.stages ?? []);
  if (row.label_class) facts.push(['Right class', row.label_class]);
  const extra = row.detail?.extra_request;
  if (extra) {
    const { tokens, cost } = extraWords(extra);
    facts.push([
      'Extra request',
      [tokens, cost, formatDuration(extra.duration_ms), extra.error].filter(Boolean).join(' · '),
    ]);
  }
  const link = (href: string, text: string) => (
    <Link href={href} className="link">
      {text}
    </Link>
  );
  if (row.backend) facts.push(['Model', `${row.backend}/${row.model}`]);
  facts.push([
    'Client',
    [row.client_kind, row.user, row.profile && `profile ${row.profile}`].filter(Boolean).join(' · '),
  ]);
  if (row.request_id) facts.push(['Request', link(`/requests/${row.request_id}`, row.request_id)]);
  const { session_key } = row;
  if (session_key) facts.push(['Session', link(withQuery('/conductor/journal', { session_key }), session_key)]);
  return facts;
}

function Quote({ caption, children }: { caption: string; children: string }) {
  return (
    <figure>
      <figcaption className="mb-1 font-medium text-muted text-xs">{caption}</figcaption>
      <pre className="whitespace-pre-wrap rounded-lg border bg-sunken px-3 py-2 leading-5 [overflow-wrap:anywhere]">
        {children}
      </pre>
    </figure>
  );
}
