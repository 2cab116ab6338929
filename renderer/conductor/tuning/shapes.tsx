import { type Shape, shapeSchema, shapesSchema } from '../../../proxy-core/contract/plan';
import { NumberField, SegmentedField, SelectField, SwitchField, TextField } from '../../forms/fields';
import type { Editor } from '../../forms/use-editor';
import { Options } from '../../ui/field';
import type { Column } from '../../ui/table';
import { TwoLines } from '../../ui/two-lines';
import { DocumentForm } from '../documents/document-form';
import { Entries } from '../documents/entries';

const PLACE_NAMES: Record<Shape['place'], string> = {
  system: 'The system message',
  last_message: 'The last user message',
  header: 'A header',
  lone_message: 'One long message and nothing else',
};
const KINDS = [
  { value: 'side', label: 'Side request' },
  { value: 'compaction', label: 'Compaction' },
];
const NEW_SHAPE: Shape = { ...shapeSchema.parse({ name: 'new', place: 'lone_message' }), name: '', place: 'system' };

function effectOf({ kind, cap, json, thinking_off }: Shape): string {
  const capped = cap !== null && (json ? 'capped, with room for JSON' : `capped at ${cap}`);
  return (
    [kind === 'compaction' ? 'gets the section' : capped, thinking_off && 'thinking off'].filter(Boolean).join(', ') ||
    'left alone'
  );
}

const COLUMNS: Column<Shape>[] = [
  {
    header: 'Shape',
    cell: ({ name, phrase, place }) => <TwoLines first={name} second={phrase || PLACE_NAMES[place]} />,
  },
  { header: 'Effect', className: 'w-[45%]', cell: effectOf },
];

export function Shapes() {
  return (
    <DocumentForm name="shapes" label="Side requests" schema={shapesSchema}>
      {({ form, values }) => (
        <Entries<Shape>
          title="Side requests and compactions"
          description="How a client’s title, summary and compaction requests are recognised. The first shape that fits applies."
          noun="shape"
          columns={COLUMNS}
          entries={values.shapes}
          onChange={(shapes) => form.setValue('shapes', shapes)}
          blank={NEW_SHAPE}
          schemaFor={() => shapeSchema}
        >
          {(editor) => <ShapeFields editor={editor} />}
        </Entries>
      )}
    </DocumentForm>
  );
}

function ShapeFields({ editor: { control, values } }: { editor: Editor<Shape> }) {
  const { kind, place } = values;
  return (
    <>
      <TextField control={control} name="name" label="Name" />
      <SegmentedField inline control={control} name="kind" label="Kind" options={KINDS} />
      <SelectField control={control} name="place" label="Where to look">
        <Options of={PLACE_NAMES} />
      </SelectField>
      {place === 'header' && <TextField control={control} name="header" label="Header" />}
      {place !== 'lone_message' && (
        <TextField control={control} name="phrase" label="Phrase" hint="Line breaks count as spaces." />
      )}
      <TextField
        control={control}
        name="client"
        label="Client"
        hint="From this client the phrase counts anywhere; from others, only at the start."
      />
      <SwitchField control={control} name="tools" label="It may offer tools" />
      <SwitchField control={control} name="thinking_off" label="Turn thinking off" />
      {kind === 'side' ? (
        <>
          <NumberField control={control} name="cap" whole label="Cap, in tokens" placeholder="None" />
          <SwitchField
            control={control}
            name="json"
            label="The answer must be JSON"
            hint="It then gets at least 1,024 tokens."
          />
        </>
      ) : (
        <TextField
          control={control}
          name="inside"
          label="Tag around the summary"
          hint="The section is asked for inside it."
        />
      )}
    </>
  );
}
