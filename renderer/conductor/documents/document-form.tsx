import { type ReactNode, useRef } from 'react';
import type { FieldValues } from 'react-hook-form';
import type { z } from 'zod';
import {
  changeSchema,
  type DocumentName,
  type DocumentValues,
  type DocumentView,
} from '../../../proxy-core/contract/conductor';
import { api } from '../../api/client';
import { askText } from '../../forms/ask-text';
import { EditorForm } from '../../forms/editor-frame';
import { type Editor, useEditor } from '../../forms/use-editor';
import { Loaded } from '../../ui/states';
import { toast } from '../../ui/toast';
import { documentPath, useDocument } from '../api';
import { Versions } from './versions';

interface DocumentFormProps<Name extends DocumentName> {
  name: Name;
  label: string;
  schema: z.ZodType<DocumentValues[Name], FieldValues>;
  children(editor: Editor<DocumentValues[Name]>): ReactNode;
}

/** A form over one of the conductor's documents. Each save asks for a note and makes a version. */
export function DocumentForm<Name extends DocumentName>(props: DocumentFormProps<Name>) {
  return <Loaded query={useDocument(props.name)}>{(document) => <Form {...props} document={document} />}</Loaded>;
}

function Form<Name extends DocumentName>({
  name,
  label,
  schema,
  document,
  children,
}: DocumentFormProps<Name> & { document: DocumentView<DocumentValues[Name]> }) {
  const note = useRef<string>(null);
  const editor = useEditor({
    schema,
    saved: document.value,
    async mayProceed() {
      note.current = await askText({
        title: `Save as version ${document.version + 1}`,
        label: 'Note',
        hint: 'It stands in the list of versions, from which any can be restored.',
        action: 'Save version',
        schema: changeSchema.shape.note,
      });
      return note.current !== null;
    },
    save: (_, value) => api.put(documentPath(name), { value, note: note.current, base_version: document.version }),
    onSaved: () => toast.success('Saved'),
  });
  return (
    <EditorForm editor={editor} label={label}>
      {children(editor)}
      <Versions name={name} document={document} />
    </EditorForm>
  );
}
