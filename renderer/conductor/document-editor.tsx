import { type ReactNode, useRef, useState } from 'react';
import type { FieldValues } from 'react-hook-form';
import type { z } from 'zod';
import { changeSchema, type DocumentName, type DocumentView } from '../../proxy-core/contract/conductor';
import { api } from '../api/client';
import { useEditor } from '../forms/use-editor';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Field, Input } from '../ui/field';
import { toast } from '../ui/toast';
import { documentPath } from './api';

/** An editor whose every save asks for a note and makes a version. Render `notePrompt` outside its form. */
export function useDocumentEditor<Value extends FieldValues>(
  name: DocumentName,
  schema: z.ZodType<Value, FieldValues>,
  document: DocumentView<Value>,
) {
  const note = useRef('');
  const [notePrompt, setNotePrompt] = useState<ReactNode>();
  const editor = useEditor({
    schema,
    saved: document.value,
    mayProceed: () =>
      new Promise((resolve) => {
        const answer = (given: string) => {
          note.current = given;
          setNotePrompt(null);
          resolve(given !== '');
        };
        setNotePrompt(<NotePrompt version={document.version + 1} onAnswer={answer} />);
      }),
    save: (_, value) => api.put(documentPath(name), { value, note: note.current, base_version: document.version }),
    onSaved: () => toast.success('Saved'),
  });
  return { editor, notePrompt };
}

/** Answers with a blank note when it is cancelled. */
function NotePrompt({ version, onAnswer }: { version: number; onAnswer(note: string): void }) {
  const [note, setNote] = useState('');
  const [error, setError] = useState<string>();
  const submit = (event: { preventDefault(): void }) => {
    event.preventDefault();
    const checked = changeSchema.safeParse({ note });
    if (checked.success) onAnswer(checked.data.note);
    else setError(checked.error.issues[0]?.message);
  };
  const footer = (
    <>
      <Button onClick={() => onAnswer('')}>Cancel</Button>
      <Button type="submit" variant="primary">
        Save version
      </Button>
    </>
  );
  return (
    <Dialog title={`Save as version ${version}`} onClose={() => onAnswer('')} onSubmit={submit} footer={footer}>
      <Field label="Note" hint="It stands in the list of versions, from which any can be restored." error={error}>
        <Input value={note} onChange={(event) => setNote(event.target.value)} />
      </Field>
    </Dialog>
  );
}
