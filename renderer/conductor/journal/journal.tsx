import { ScrollText, X } from 'lucide-react';
import { useState } from 'react';
import { useSearchParams } from 'wouter';
import { nameOf } from '../../../proxy-core/contract/format';
import type { JournalRow } from '../../../proxy-core/contract/journal';
import { withQuery } from '../../api/client';
import { useConfig, usePages } from '../../api/queries';
import { Button } from '../../ui/button';
import { Card } from '../../ui/card';
import { Options, Select } from '../../ui/field';
import { Empty, Loaded } from '../../ui/states';
import { VirtualTable } from '../../ui/virtual-table';
import { JOURNAL, useOverview } from '../api';
import { JOURNAL_ROW_HEIGHT, useJournalColumns } from './columns';
import { DecisionDrawer } from './decision';
import { SessionTimeline } from './session-timeline';

const ALL = 'all';
const KINDS = { route: 'Turns', question: 'Questions', side: 'Side requests', memory: 'Memory', [ALL]: 'Every row' };
const ACTED = { true: 'Acted on', false: 'Only journaled' };
const LABELS = { none: 'Unlabelled', right: 'Right', wrong: 'Wrong' };

/** Its filters are the journal's own query, kept in the address. */
export function Journal() {
  const [params, setParams] = useSearchParams();
  const [opened, setOpened] = useState<JournalRow>();
  const { kind, ...filters } = Object.fromEntries(params);
  const shown = kind ?? (filters.session_key || filters.request_id ? ALL : 'monitor');
  const pages = usePages<JournalRow>('journal', withQuery(JOURNAL, { ...filters, kind: shown === ALL ? null : shown }));
  const columns = useJournalColumns();
  const clear = (
    <Button variant="ghost" icon={X} onClick={() => setParams({})}>
      Clear
    </Button>
  );

  return (
    <>
      <div className="flex shrink-0 items-center gap-2">
        {filters.session_key || filters.request_id ? (
          <p className="min-w-0 truncate">
            {filters.session_key ? 'Timeline of session ' : 'Rows of request '}
            <code>{filters.session_key ?? filters.request_id}</code>
          </p>
        ) : (
          <Filters />
        )}
        {params.toString() && clear}
      </div>
      <Card flush className="min-h-0 flex-1">
        <Loaded query={pages}>
          {(rows) => {
            if (rows.length === 0) return <NoRows filtered={params.toString() !== ''} />;
            if (filters.session_key)
              return <SessionTimeline rows={rows} onOpen={setOpened} onEarlier={pages.loadMore} />;
            return (
              <VirtualTable<JournalRow>
                label="Journal"
                columns={columns}
                rows={rows}
                rowKey={(row) => row.id}
                rowHeight={JOURNAL_ROW_HEIGHT}
                onOpen={setOpened}
                onEnd={pages.loadMore}
              />
            );
          }}
        </Loaded>
      </Card>
      {opened && <DecisionDrawer row={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}

function Filters() {
  const backends = useConfig().data?.backends ?? [];
  const guards = useOverview().data?.guards ?? [];
  return (
    <>
      <Filter
        name="backend"
        label="Backend"
        any="Any backend"
        choices={Object.fromEntries(backends.map((one) => [one.id, nameOf(one)]))}
      />
      <Filter
        name="guard"
        label="Guard"
        any="Any guard"
        choices={Object.fromEntries(guards.map(({ id, title }) => [id, title]))}
      />
      <Filter name="acted" label="Acted on" any="Acted or not" choices={ACTED} />
      <Filter name="label" label="Label" any="Any label" choices={LABELS} />
      <Filter name="kind" label="Rows" any="Guards’ rows" choices={KINDS} />
    </>
  );
}

function Filter({
  name,
  label,
  any,
  choices,
}: {
  name: string;
  label: string;
  any: string;
  choices: Record<string, string>;
}) {
  const [params, setParams] = useSearchParams();
  const chosen = params.get(name) ?? '';
  const choose = (value: string) => {
    const next = new URLSearchParams(params);
    if (value) next.set(name, value);
    else next.delete(name);
    setParams(next, { replace: true });
  };
  // A link may name a backend that has since been deleted.
  const gone = chosen && !Object.hasOwn(choices, chosen) ? [chosen] : [];
  return (
    <Select
      aria-label={label}
      className="max-w-40 flex-1"
      value={chosen}
      onChange={(event) => choose(event.target.value)}
    >
      <option value="">{any}</option>
      <Options of={choices} />
      <Options of={gone} />
    </Select>
  );
}

export function NoRows({ filtered }: { filtered: boolean }) {
  return (
    <Empty icon={ScrollText} title={filtered ? 'No rows match' : 'Nothing to report'}>
      {filtered
        ? 'The journal keeps 30 days.'
        : 'Loops, empty turns and broken tool calls appear here as they happen, on backends in shadow or on.'}
    </Empty>
  );
}
