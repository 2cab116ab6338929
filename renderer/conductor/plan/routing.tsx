import { Plus } from 'lucide-react';
import { useState } from 'react';
import type { DocumentView } from '../../../proxy-core/contract/conductor';
import {
  classSchema,
  EFFORTS,
  freeId,
  type RouterSettings,
  routerSchema,
  type TaskClass,
} from '../../../proxy-core/contract/plan';
import { EditorForm } from '../../forms/editor-frame';
import { ListField, NumberField, SegmentedField, SelectField, SwitchField, TextField } from '../../forms/fields';
import { Button } from '../../ui/button';
import { Card } from '../../ui/card';
import { Section } from '../../ui/section';
import { Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/table';
import { useDocument } from '../api';
import { useDocumentEditor } from '../document-editor';
import { MODE_CHOICES } from '../mode';
import { TwoLines } from '../two-lines';
import { Versions } from '../versions';
import { ItemDialog, options, withEntry } from './item-dialog';
import { Shapes } from './shapes';
import { TestBox } from './test-box';

type Row = TaskClass & { id: string };

const NEW_CLASS: Row = { id: '', description: '', effort: 'medium', core: [], optional: [], lasting: true };
const COLUMNS: Column<Row>[] = [
  { header: 'Class', cell: ({ id, description }) => <TwoLines first={<code>{id}</code>} second={description} /> },
  { header: 'Effort', className: 'w-20', cell: ({ effort }) => effort },
  {
    header: 'Packages',
    className: 'w-[32%]',
    cell: ({ core, optional }) => (
      <TwoLines first={core.join(', ')} second={optional.length > 0 && `may add ${optional.join(', ')}`} />
    ),
  },
];
const WORDS = [
  { value: 'with_tools', label: 'Agents only' },
  { value: 'always', label: 'Every client' },
];

export function Routing() {
  return (
    <>
      <TestBox />
      <Loaded query={useDocument('router')}>{(saved) => <RouterForm saved={saved} />}</Loaded>
      <Loaded query={useDocument('shapes')}>{(saved) => <Shapes saved={saved} />}</Loaded>
    </>
  );
}

function RouterForm({ saved }: { saved: DocumentView<RouterSettings> }) {
  const { editor, notePrompt } = useDocumentEditor('router', routerSchema, saved);
  const { control, form, values } = editor;
  const packages = Object.keys(useDocument('packages').data?.value.packages ?? {});
  const [opened, setOpened] = useState<Row>();
  const rows = Object.entries(values.classes).map(([id, one]) => ({ id, ...one }));
  const add = (
    <Button icon={Plus} onClick={() => setOpened(NEW_CLASS)}>
      New class
    </Button>
  );
  const change = (id: string, row?: Row) => {
    const { id: newId, ...one } = row ?? NEW_CLASS;
    form.setValue('classes', withEntry(values.classes, id, row && [newId, one]));
  };
  return (
    <>
      <EditorForm editor={editor} label="Router">
        <Card
          flush
          title="Classes"
          description="A message’s class sets the thinking effort and the guidance that it gets."
          actions={add}
        >
          <Table<Row> label="Classes" columns={COLUMNS} rows={rows} rowKey={({ id }) => id} onOpen={setOpened} />
        </Card>
        <Section
          title="Questions"
          description="A new message asks at most three, side by side. One that fails leaves the profile’s default class."
        >
          <NumberField
            control={control}
            name="accept"
            className="col-span-2"
            label="To set a class"
            hint="Confidence, from 0 to 1."
          />
          <NumberField control={control} name="replace" className="col-span-2" label="To replace one" />
          <NumberField control={control} name="pick" className="col-span-2" label="To add a package" />
          <NumberField
            control={control}
            name="deadline_ms"
            className="col-span-3"
            label="Deadline, ms"
            hint="The longest that a turn waits."
          />
          <SwitchField
            control={control}
            name="spare_cache"
            className="col-span-6"
            label="Spare a one-slot cache"
            hint="Ollama, LM Studio and llama.cpp are asked about a conversation’s first message only. A classifier on another backend is asked about each."
          />
          <SegmentedField
            inline
            control={control}
            name="skills"
            className="col-span-6"
            label="Pick a library skill"
            hint="The third question. Compare can promote it on one backend."
            options={MODE_CHOICES}
          />
          <SegmentedField
            inline
            control={control}
            name="keep_words"
            className="col-span-6"
            label="Keep the user’s words"
            hint="In the journal, masked, so that a class can be judged."
            options={WORDS}
          />
        </Section>
        <Versions name="router" title="Versions of classes and questions" document={saved} />
      </EditorForm>
      {notePrompt}
      {opened && (
        <ItemDialog
          title={opened.id || 'New class'}
          schema={classSchema.extend({ id: freeId(values.classes, opened.id) })}
          item={opened}
          removable={opened.id !== '' && rows.length > 1}
          onChange={(row) => change(opened.id, row)}
          onClose={() => setOpened(undefined)}
        >
          {(control) => (
            <>
              <TextField control={control} name="id" label="Id" />
              <TextField control={control} name="description" label="Description" hint="The classifier reads this." />
              <SelectField control={control} name="effort" label="Effort">
                {options(EFFORTS)}
              </SelectField>
              <ListField control={control} name="core" label="Packages that always enter" suggestions={packages} />
              <ListField
                control={control}
                name="optional"
                label="Packages of which one may be picked"
                suggestions={packages}
              />
              <SwitchField
                control={control}
                name="lasting"
                label="Lasting"
                hint="It also holds for later messages that cannot be asked about."
              />
            </>
          )}
        </ItemDialog>
      )}
    </>
  );
}
