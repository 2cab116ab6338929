import { useState } from 'react';
import type { DocumentView } from '../../../proxy-core/contract/conductor';
import type { BackendView } from '../../../proxy-core/contract/config-api';
import { formatUsd } from '../../../proxy-core/contract/format';
import { type MemorySettings, memorySchema, type WriterDay, writerMode } from '../../../proxy-core/contract/memory';
import { lowerMode, resolveFeatures } from '../../../proxy-core/contract/switches';
import { kindIn, nameOf } from '../../api/config';
import { useConfig } from '../../api/queries';
import { EditorForm } from '../../forms/editor-frame';
import { NumberField, SegmentedField } from '../../forms/fields';
import { Card } from '../../ui/card';
import { Section } from '../../ui/section';
import { type Column, Table } from '../../ui/table';
import { useDocumentEditor } from '../document-editor';
import { MODE_CHOICES, ModeBadge } from '../mode';
import { Versions } from '../versions';
import { WRITER_NAMES, WriterEditor } from './writer-editor';

export function Writer({ saved, today }: { saved: DocumentView<MemorySettings>; today: Record<string, WriterDay> }) {
  const { editor, notePrompt } = useDocumentEditor('memory', memorySchema, saved);
  const config = useConfig().data;
  const [opened, setOpened] = useState<string>();
  const editing = config?.backends.find(({ id }) => id === opened);

  const used = ({ id }: BackendView): WriterDay => new Map(Object.entries(today)).get(id) ?? { runs: 0, micros: 0 };
  const isCloud = ({ kind }: BackendView) => config !== undefined && kindIn(config, kind).cloud;
  const memoryOf = (backend: BackendView) => resolveFeatures(backend.harness, isCloud(backend)).memory;
  const writerOf = (backend: BackendView) =>
    lowerMode(memoryOf(backend), writerMode(backend, saved.value, isCloud(backend)));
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
    <>
      <EditorForm editor={editor} label="Writer">
        <Section
          title="Writer"
          description="When a conversation pauses or is compacted, one more request asks its model what is worth noting."
        >
          <SegmentedField
            control={editor.control}
            name="writer"
            className="col-span-3"
            label="On backends set to Auto"
            hint="Auto never uses a paid cloud model."
            options={MODE_CHOICES}
          />
          <NumberField
            control={editor.control}
            name="idle_seconds"
            className="col-span-3"
            label="Pause, in seconds"
            hint="On a local engine it gives way to any client."
          />
        </Section>
        {config && config.backends.length > 0 && (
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
          </Card>
        )}
        <Versions name="memory" document={saved} />
      </EditorForm>
      {notePrompt}
      {editing && <WriterEditor backend={editing} onClose={() => setOpened(undefined)} />}
    </>
  );
}
