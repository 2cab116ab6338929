import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { formatCount, formatDateTime, formatDuration, formatRate, UNKNOWN } from '../../proxy-core/contract/format';
import type { LedgerRow } from '../../proxy-core/contract/ledger';
import { outcomeOf } from '../../proxy-core/contract/usage';
import { withQuery } from '../api/client';
import { useApi } from '../api/queries';
import { CopyButton } from '../ui/copy';
import { Drawer } from '../ui/dialog';
import { Notice } from '../ui/notice';
import { Facts } from '../ui/stat';
import { Loaded } from '../ui/states';
import { clientName } from '../usage/filter';
import { Attempts } from './attempts';
import { CancelButton } from './cancel-button';
import { CostArithmetic } from './cost-arithmetic';
import { type AnyRequest, OUTCOME_LOOKS, OutcomeBadge } from './outcome';
import { useRunning } from './use-running';

const ROUTE_REASONS = {
  prefix: 'by its prefix',
  pool: 'as a member of its pool',
  rule: 'by a routing rule',
  listed: 'which lists this model',
};

type Fact = [label: string, value: ReactNode];

export function RequestDetail({ id, onClose }: { id: string; onClose(): void }) {
  const running = useRunning().find((request) => request.request_id === id);
  const ended = useApi<LedgerRow>('usage', `/v1/usage/requests/${encodeURIComponent(id)}`, { enabled: !running });
  const request = ended.data ?? running;
  return (
    <Drawer
      title={request?.model ?? 'Request'}
      description={request && <Heading request={request} />}
      onClose={onClose}
    >
      {running && !ended.data ? (
        <Notice tone="accent" title="Still running" action={<CancelButton request={running} />}>
          Its attempts, counts and cost appear here when it ends.
        </Notice>
      ) : (
        <Loaded query={ended}>{(row) => <Ended row={row} />}</Loaded>
      )}
    </Drawer>
  );
}

function Heading({ request }: { request: AnyRequest }) {
  const facts = [formatDateTime(request.ts_ms), request.user, clientName(request.client_kind)];
  return (
    <span className="flex items-center gap-2">
      <OutcomeBadge request={request} />
      {facts.filter(Boolean).join(' · ')}
    </span>
  );
}

function Ended({ row }: { row: LedgerRow }) {
  return (
    <div className="grid grid-cols-1 gap-4 [&_dl]:grid-cols-[8.5rem_1fr]">
      {row.error_type && (
        <Notice tone={OUTCOME_LOOKS[outcomeOf(row)].tone} title={inWords(row.error_type)}>
          {row.error_message}
        </Notice>
      )}
      {row.notes.length > 0 && (
        <Notice title="Changed on the way">
          {row.notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Notice>
      )}
      <Section title="Route">
        <p className="mb-2 text-muted [overflow-wrap:anywhere]">{describeRoute(row)}</p>
        <Attempts row={row} />
      </Section>
      {row.attempts.some(({ outcome }) => outcome !== 'skipped') && (
        <>
          <Section title="Cost">
            <CostArithmetic row={row} />
          </Section>
          <Section title="Tokens">
            <Facts facts={tokenFacts(row)} />
          </Section>
        </>
      )}
      <Section title="Timing">
        <Facts facts={timingFacts(row)} />
      </Section>
      {row.l2_join && (
        <Section title="From the engine">
          <Facts facts={engineFacts(row)} />
        </Section>
      )}
      <Section title="Request">
        <Facts facts={requestFacts(row)} />
      </Section>
    </div>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="border-t pt-3">
      <h3 className="mb-2 font-semibold">{title}</h3>
      {children}
    </section>
  );
}

/** `budget_exhausted` as "Budget exhausted". */
function inWords(code: string): string {
  return code.charAt(0).toUpperCase() + code.slice(1).replaceAll('_', ' ');
}

function describeRoute({ model, route, attempts, backend }: LedgerRow): string {
  const first = attempts[0]?.backend ?? backend;
  if (!route || !first) return 'It was not routed to any backend.';
  return `${model} was routed to ${first}, ${ROUTE_REASONS[route]}.`;
}

/** A fact that most requests lack is left out rather than shown as unknown. */
function optional(label: string, value: ReactNode): Fact[] {
  return value ? [[label, value]] : [];
}

function tokenFacts(row: LedgerRow): Fact[] {
  const count = (tokens: number | null) =>
    tokens === null ? <span className="text-muted">not reported</span> : formatCount(tokens);
  return [
    ['Input', count(row.prompt_tokens)],
    ['Of it, from cache', count(row.cached_tokens)],
    ...optional('Of it, to cache', row.cache_write_tokens && count(row.cache_write_tokens)),
    ['Output', count(row.completion_tokens)],
    ...optional('Beyond that count', row.extra_output_tokens && count(row.extra_output_tokens)),
    ['Reasoning', count(row.reasoning_tokens)],
  ];
}

function timingFacts(row: LedgerRow): Fact[] {
  return [
    ...optional('In the queue', row.queue_ms && formatDuration(row.queue_ms)),
    ...optional('Prefill', row.prompt_ms && `${formatDuration(row.prompt_ms)} at ${formatRate(row.prefill_tps)}`),
    ['First token', formatDuration(row.ttft_ms)],
    [
      'Decoding',
      row.decode_tps === null
        ? formatDuration(row.decode_ms)
        : `${formatDuration(row.decode_ms)} at ${formatRate(row.decode_tps)}`,
    ],
    ['Total', formatDuration(row.total_ms)],
    ['In the proxy', formatDuration(row.proxy_ms)],
  ];
}

function engineFacts(row: LedgerRow): Fact[] {
  const drafts = `${formatCount(row.draft_accepted)} of ${formatCount(row.draft_tokens)} tokens accepted, in ${formatCount(row.blocks)} rounds`;
  return [
    ['Matched', row.l2_join === 'exact' ? 'exactly, by its id' : 'approximately, by its token counts and time'],
    ['Finish reason', row.engine_finish ?? UNKNOWN],
    ['Preempted', row.preemptions === 0 ? 'never' : formatCount(row.preemptions)],
    ...optional('Drafts', row.draft_tokens && drafts),
    ...optional('Corrupted', row.corrupted && 'the logits held NaNs, so the answer may be nonsense'),
    ...optional('Engine version', row.engine_version),
  ];
}

function requestFacts(row: LedgerRow): Fact[] {
  const journal = (
    <Link href={withQuery('/conductor/journal', { request_id: row.request_id })} className="link">
      {row.conductor_mode}: open the journal
    </Link>
  );
  const id = (
    <span className="flex h-5 items-center gap-1">
      <code className="truncate">{row.request_id}</code>
      <CopyButton text={row.request_id} label="request id" />
    </span>
  );
  return [
    ['Id', id],
    ['Endpoint', `${row.endpoint}, ${row.stream ? 'streamed' : 'not streamed'}`],
    ['Status', row.status],
    ...optional('Error code', row.error_type),
    ['Finish reason', row.finish_reason ?? UNKNOWN],
    ['Key', row.client_id === 'anon' ? 'none' : row.client_id],
    ...optional('Token limit', row.max_tokens && formatCount(row.max_tokens)),
    ...optional('Tool calls', row.tool_calls),
    ...optional('Model served', row.model_served),
    ...optional('Fingerprint', row.system_fingerprint),
    ...optional('Conductor', row.conductor_mode !== 'off' && journal),
    ...optional('Profile', row.profile),
  ];
}
