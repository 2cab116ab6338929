import { useState } from 'react';
import type { BackendView, ConfigView } from '../../../proxy-core/contract/config-api';
import { formatUsd, nameOf } from '../../../proxy-core/contract/format';
import { type MemorySettings, type WriterDay, writerMode } from '../../../proxy-core/contract/memory';
import { lowerMode, resolveFeatures } from '../../../proxy-core/contract/switches';
import { kindIn } from '../../api/config';
import { Card } from '../../ui/card';
import { type Column, Table } from '../../ui/table';
import { ModeBadge } from '../mode';
import { WRITER_NAMES, WriterEditor } from './writer-editor';

interface WriterBackendsProps {
  config: ConfigView;
  settings: MemorySettings;
  today: Record<string, WriterDay>;
}

export function WriterBackends({ config, settings, today }: WriterBackendsProps) {
  const [opened, setOpened] = useState<string>();
  const editing = config.backends.find(({ id }) => id === opened);

  const used = ({ id }: BackendView): WriterDay => new Map(Object.entries(today)).get(id) ?? { runs: 0, micros: 0 };
  const isCloud = ({ kind }: BackendView) => kindIn(config, kind).cloud;
  const memoryOf = (backend: BackendView) => resolveFeatures(backend.harness, isCloud(backend)).memory;
  const writerOf = (backend: BackendView) =>
    lowerMode(memoryOf(backend), writerMode(backend, settings, isCloud(backend)));
  const columns: Column<BackendView>[] = [
    { header: 'Backend', cell: (backend) => <span className="font-medium">{nameOf(backend)}</span> },
    { header: 'Memory', className: 'w-22', cell: (backend) => <ModeBadge mode={memoryOf(backend)} /> },
    {
      header: 'Writer',
      className: 'w-44',
      cell: (backend) => (
        <>
          <ModeBadge mode={writerOf(backend)} />
          {backend.writer !== writerOf(backend) && (
            <span className="ml-2 text-muted text-xs">set to {WRITER_NAMES[backend.writer]}</span>
          )}
        </>
      ),
    },
    {
      header: 'Runs today',
      className: 'w-24',
      right: true,
      cell: (row) => `${used(row).runs} of ${row.writer_runs_day}`,
    },
    {
      header: 'Counted today',
      className: 'w-36',
      right: true,
      cell: (row) => `${formatUsd(used(row).micros)} of ${formatUsd(row.writer_usd_day * 1e6)}`,
    },
  ];

  return (
    <Card
      flush
      title="Backends"
      description="What a model gets there unless its own switch says otherwise. Open one to set its writer and caps."
    >
      <Table
        label="Writer by backend"
        columns={columns}
        rows={config.backends}
        rowKey={({ id }) => id}
        onOpen={({ id }) => setOpened(id)}
      />
      {editing && <WriterEditor backend={editing} onClose={() => setOpened(undefined)} />}
    </Card>
  );
}
