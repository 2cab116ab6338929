import { Plus } from 'lucide-react';
import { useState } from 'react';
import type { DocumentView } from '../../../proxy-core/contract/conductor';
import { PLACES, type Shape, type ShapeSettings, shapeSchema, shapesSchema } from '../../../proxy-core/contract/plan';
import { EditorForm } from '../../forms/editor-frame';
import { NumberField, SegmentedField, SelectField, SwitchField, TextField } from '../../forms/fields';
import { Button } from '../../ui/button';
import { Card } from '../../ui/card';
import { type Column, Table } from '../../ui/table';
import { useDocumentEditor } from '../document-editor';
import { TwoLines } from '../two-lines';
import { Versions } from '../versions';
import { ItemDialog } from './item-dialog';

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

export function Shapes({ saved }: { saved: DocumentView<ShapeSettings> }) {
  const { editor, notePrompt } = useDocumentEditor('shapes', shapesSchema, saved);
  const { shapes } = editor.values;
  const [opened, setOpened] = useState<{ at: number; shape: Shape }>();
  const change = (at: number, shape?: Shape) =>
    editor.form.setValue('shapes', [...shapes.slice(0, at), ...(shape ? [shape] : []), ...shapes.slice(at + 1)]);
  const add = (
    <Button icon={Plus} onClick={() => setOpened({ at: shapes.length, shape: NEW_SHAPE })}>
      New shape
    </Button>
  );
  return (
    <>
      <EditorForm editor={editor} label="Shapes">
        <Card
          flush
          title="Side requests and compactions"
          description="How they are recognised. The first shape that fits applies."
          actions={add}
        >
          <Table<Shape>
            label="Shapes"
            columns={COLUMNS}
            rows={shapes}
            rowKey={(shape) => shapes.indexOf(shape)}
            onOpen={(shape) => setOpened({ at: shapes.indexOf(shape), shape })}
          />
        </Card>
        <Versions name="shapes" title="Versions of shapes" document={saved} />
      </EditorForm>
      {notePrompt}
      {opened && (
        <ItemDialog
          title={opened.shape.name || 'New shape'}
          schema={shapeSchema}
          item={opened.shape}
          removable={opened.at < shapes.length}
          onChange={(shape) => change(opened.at, shape)}
          onClose={() => setOpened(undefined)}
        >
          {(control, { kind, place }) => (
            <>
              <TextField control={control} name="name" label="Name" />
              <SegmentedField inline control={control} name="kind" label="Kind" options={KINDS} />
              <SelectField control={control} name="place" label="Where to look">
                {PLACES.map((value) => (
                  <option key={value} value={value}>
                    {PLACE_NAMES[value]}
                  </option>
                ))}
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
                  <NumberField control={control} name="cap" label="Cap, in tokens" placeholder="None" />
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
          )}
        </ItemDialog>
      )}
    </>
  );
}
