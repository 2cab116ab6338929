import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FieldValues } from 'react-hook-form';
import type { z } from 'zod';
import { EditorDialog } from '../../forms/editor-frame';
import { same } from '../../forms/merge';
import { type Editor, useEditor } from '../../forms/use-editor';
import { Button } from '../../ui/button';
import { Card } from '../../ui/card';
import { type Column, Table } from '../../ui/table';

interface EntriesProps<Entry extends FieldValues> {
  title: string;
  description: string;
  /** What one entry is, as in `class`. */
  noun: string;
  columns: Column<Entry>[];
  entries: Entry[];
  onChange(entries: Entry[]): void;
  blank: Entry;
  /** How many must stay. */
  fewest?: number;
  schemaFor(opened: Entry): z.ZodType<Entry, FieldValues>;
  /** The fields of the entry that is open. */
  children(editor: Editor<Entry>): ReactNode;
}

/** A list within a document, edited one entry at a time. The document's own form then saves it as a version. */
export function Entries<Entry extends FieldValues>(props: EntriesProps<Entry>) {
  const { title, description, noun, columns, entries, blank } = props;
  const [opened, setOpened] = useState<Entry>();
  const add = (
    <Button icon={Plus} onClick={() => setOpened(blank)}>
      New {noun}
    </Button>
  );
  return (
    <Card flush title={title} description={description} actions={add}>
      <Table<Entry>
        label={title}
        columns={columns}
        rows={entries}
        rowKey={(entry) => entries.indexOf(entry)}
        onOpen={setOpened}
      />
      {opened && <EntryDrawer {...props} opened={opened} onClose={() => setOpened(undefined)} />}
    </Card>
  );
}

function EntryDrawer<Entry extends FieldValues>(props: EntriesProps<Entry> & { opened: Entry; onClose(): void }) {
  const { noun, entries, onChange, fewest = 0, schemaFor, children, opened, onClose } = props;
  // Found by its content, since another editor may have moved it meanwhile.
  const at = entries.findIndex((entry) => same(entry, opened));
  const isNew = at === -1;
  const editor = useEditor({
    schema: schemaFor(opened),
    saved: opened,
    save: async (_, entry) => {
      onClose();
      onChange(isNew ? [...entries, entry] : entries.with(at, entry));
    },
  });
  const remove = () => {
    onClose();
    onChange(entries.toSpliced(at, 1));
  };
  const aside = !isNew && entries.length > fewest && (
    <Button variant="ghost" onClick={remove}>
      Remove
    </Button>
  );
  return (
    <EditorDialog
      drawer
      editor={editor}
      title={`${isNew ? 'New' : 'Edit'} ${noun}`}
      action="Apply"
      aside={aside}
      onClose={onClose}
    >
      {children(editor)}
    </EditorDialog>
  );
}

/** A document keeps named entries by id, and a table needs them as a list. */
export const withIds = <Value extends object>(values: Record<string, Value>) =>
  Object.entries(values).map(([id, value]) => ({ id, ...value }));

export const byId = <Entry extends { id: string }>(entries: Entry[]) =>
  Object.fromEntries(entries.map(({ id, ...value }) => [id, value]));
