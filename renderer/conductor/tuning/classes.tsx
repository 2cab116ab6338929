import {
  classSchema,
  EFFORTS,
  freeId,
  type RouterSettings,
  routerSchema,
  type TaskClass,
} from '../../../proxy-core/contract/plan';
import { ListField, NumberField, SegmentedField, SelectField, SwitchField, TextField } from '../../forms/fields';
import type { Editor } from '../../forms/use-editor';
import { Options } from '../../ui/field';
import { Section } from '../../ui/section';
import type { Column } from '../../ui/table';
import { TwoLines } from '../../ui/two-lines';
import { useDocument } from '../api';
import { DocumentForm } from '../documents/document-form';
import { byId, Entries, withIds } from '../documents/entries';
import { MODE_CHOICES } from '../mode';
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

export function Classes() {
  return (
    <>
      <TestBox />
      <DocumentForm name="router" label="Classes" schema={routerSchema}>
        {(editor) => (
          <>
            <ClassList editor={editor} />
            <Questions editor={editor} />
          </>
        )}
      </DocumentForm>
    </>
  );
}

function ClassList({ editor: { form, values } }: { editor: Editor<RouterSettings> }) {
  const packages = Object.keys(useDocument('packages').data?.value.packages ?? {});
  return (
    <Entries<Row>
      title="Classes"
      description="A message’s class sets the thinking effort and the guidance that it gets."
      noun="class"
      columns={COLUMNS}
      entries={withIds(values.classes)}
      onChange={(rows) => form.setValue('classes', byId(rows))}
      blank={NEW_CLASS}
      fewest={1}
      schemaFor={({ id }) => classSchema.extend({ id: freeId(values.classes, id) })}
    >
      {({ control }) => (
        <>
          <TextField control={control} name="id" label="Id" />
          <TextField control={control} name="description" label="Description" hint="The classifier reads this." />
          <SelectField control={control} name="effort" label="Effort">
            <Options of={EFFORTS} />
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
    </Entries>
  );
}

function Questions({ editor: { control } }: { editor: Editor<RouterSettings> }) {
  return (
    <Section
      title="Questions"
      description="A new message asks at most three, side by side. Confidence runs from 0 to 1. A question that fails leaves the profile’s default class."
    >
      <NumberField control={control} name="accept" className="col-span-2" label="Confidence to set a class" />
      <NumberField control={control} name="replace" className="col-span-2" label="To replace one" />
      <NumberField control={control} name="pick" className="col-span-2" label="To add a package" />
      <NumberField
        control={control}
        name="deadline_ms"
        whole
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
  );
}
