import { CheckCheck } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';
import { formatDateTime, plural } from '../../../proxy-core/contract/format';
import type { JournalRow } from '../../../proxy-core/contract/journal';
import type { JournalQuery } from '../../../proxy-core/contract/journal-reports';
import type { Page } from '../../../proxy-core/contract/ledger';
import { withQuery } from '../../api/client';
import { useApi } from '../../api/queries';
import { Button } from '../../ui/button';
import { Drawer } from '../../ui/dialog';
import { Empty, Loaded, Loading } from '../../ui/states';
import { JOURNAL, useDocument, useGuardTitle, useLabel } from '../api';
import { Decision } from '../journal/decision';

export type LabelScope = Pick<JournalQuery, 'backend' | 'guard' | 'mode' | 'profile' | 'since_ms'>;

/** Walks from the newest unlabelled verdict to the oldest. One that arrives meanwhile never replaces the one shown. */
export function Labeller({ scope, onClose }: { scope: LabelScope; onClose(): void }) {
  const [trail, setTrail] = useState<{ row: JournalRow; labelled: boolean }[]>([]);
  const [row, setRow] = useState<JournalRow>();
  const label = useLabel();
  const guardTitle = useGuardTitle();
  const classes = Object.keys(useDocument('router').data?.value.classes ?? {});

  const cursor = trail.at(-1)?.row.id;
  const query = { ...scope, verdicts: true, label: 'none', limit: 20, cursor };
  const queue = useApi<Page<JournalRow>>('journal', withQuery(JOURNAL, query));
  const next = queue.data?.data.find(({ id }) => cursor === undefined || id < cursor);
  // What was cached before the drawer opened may have been labelled since.
  if (!row && next && (cursor !== undefined || !queue.isFetching)) setRow(next);

  const judge = (verdict?: 'right' | 'wrong', class_id?: string) => {
    if (!row) return;
    if (verdict) label.mutate({ id: row.id, label: verdict, class_id });
    setTrail([...trail, { row, labelled: verdict !== undefined }]);
    setRow(undefined);
  };
  const undo = () => {
    const last = trail.at(-1);
    if (!last) return;
    if (last.labelled) label.mutate({ id: last.row.id, label: 'clear' });
    setTrail(trail.slice(0, -1));
    setRow(last.row);
  };
  const commands = [
    { key: 'u', name: 'Undo', run: undo, disabled: trail.length === 0 },
    { key: 's', name: 'Skip', run: () => judge(), disabled: !row },
    { key: 'w', name: 'Wrong', run: () => judge('wrong'), disabled: !row },
    { key: 'r', name: 'Right', run: () => judge('right'), disabled: !row },
  ];
  const corrections = (row?.guard === 'class' ? classes : []).map((name, at) => ({
    key: '1234567890'.charAt(at),
    name,
    run: () => judge(name === row?.rule ? 'right' : 'wrong', name),
    disabled: false,
  }));

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    [...commands, ...corrections].find(({ key }) => key === event.key.toLowerCase())?.run();
  });
  useEffect(() => {
    document.addEventListener('keydown', onKey);
    return () => document.removeEventListener('keydown', onKey);
  }, []);

  const footer = (
    <>
      <p aria-live="polite" className="flex-1 text-muted">
        {plural(trail.filter(({ labelled }) => labelled).length, 'label')}
      </p>
      {commands.map(keyButton)}
    </>
  );
  return (
    <Drawer
      title={row ? `Was this right? ${guardTitle(row.guard)}` : 'Label verdicts'}
      description={row && formatDateTime(row.ts_ms)}
      onClose={onClose}
      footer={footer}
    >
      {row ? (
        <>
          <Decision key={row.id} listed={row} />
          {corrections.length > 0 && (
            <fieldset className="mt-4 flex flex-wrap gap-1.5">
              <legend className="mb-1 font-medium text-muted text-xs">Or name the right class</legend>
              {corrections.map(keyButton)}
            </fieldset>
          )}
        </>
      ) : (
        <Loaded query={queue}>
          {() =>
            queue.isPlaceholderData || next ? (
              <Loading />
            ) : (
              <Empty icon={CheckCheck} title="Nothing left to label">
                Skipped and newer verdicts come up the next time.
              </Empty>
            )
          }
        </Loaded>
      )}
    </Drawer>
  );
}

function keyButton({ key, name, run, disabled }: { key: string; name: string; run(): void; disabled: boolean }) {
  return (
    <Button key={name} aria-keyshortcuts={key || undefined} disabled={disabled} onClick={run}>
      {name}
      <kbd aria-hidden className="rounded-xs border px-1 font-sans text-muted text-xs uppercase empty:hidden">
        {key}
      </kbd>
    </Button>
  );
}
