import type { ReactNode } from 'react';
import type { Control, FieldValues } from 'react-hook-form';
import type { z } from 'zod';
import { EditorDialog } from '../../forms/editor-frame';
import { useEditor } from '../../forms/use-editor';
import { Button } from '../../ui/button';

interface ItemDialogProps<Item extends FieldValues> {
  title: string;
  schema: z.ZodType<Item, FieldValues>;
  item: Item;
  /** Without an item, the one that was opened is to be removed. */
  onChange(item?: Item): void;
  removable: boolean;
  onClose(): void;
  children(control: Control<Item>, values: Item): ReactNode;
}

/** Edits one entry of a document. The document's own form then saves it as a version. */
export function ItemDialog<Item extends FieldValues>({
  title,
  schema,
  item,
  onChange,
  removable,
  onClose,
  children,
}: ItemDialogProps<Item>) {
  const editor = useEditor({ schema, saved: item, save: async (_, values) => onChange(values), onSaved: onClose });
  const remove = () => {
    onChange();
    onClose();
  };
  const aside = removable && (
    <Button variant="ghost" onClick={remove}>
      Remove
    </Button>
  );
  return (
    <EditorDialog drawer editor={editor} title={title} action="Apply" aside={aside} onClose={onClose}>
      {children(editor.control, editor.values)}
    </EditorDialog>
  );
}

/** Replaces the entry `id` in its place, under a new id if the item has one. An empty `id` adds it. */
export function withEntry<Value>(
  entries: Record<string, Value>,
  id: string,
  entry?: [string, Value],
): Record<string, Value> {
  const replacement = entry ? [entry] : [];
  const kept = Object.entries(entries).flatMap((one) => (one[0] === id ? replacement : [one]));
  return Object.fromEntries(id ? kept : [...kept, ...replacement]);
}

export const options = (values: readonly string[]) => values.map((value) => <option key={value}>{value}</option>);
