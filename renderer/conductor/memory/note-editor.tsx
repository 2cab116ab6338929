import {
  NOTE_KINDS,
  NOTE_LIMITS,
  NOTE_SCOPES,
  type Note,
  type NoteFields,
  noteFieldsOf,
  noteFieldsSchema,
} from '../../../proxy-core/contract/memory';
import { api } from '../../api/client';
import { EditorDialog } from '../../forms/editor-frame';
import { ListField, SelectField, TextField } from '../../forms/fields';
import { useEditor } from '../../forms/use-editor';
import { Field, Textarea } from '../../ui/field';
import { KIND_NAMES, notePath, notesPath, SCOPE_NAMES } from './note-words';

const BLANK: NoteFields = {
  title: '',
  body: '',
  kind: 'rule',
  scope: 'user',
  tags: [],
  status: 'accepted',
  project: '',
  session: '',
};

/** Without a `note`, it writes a new one. */
export function NoteEditor({ owner, note, onClose }: { owner: string; note: Note | undefined; onClose(): void }) {
  const editor = useEditor({
    schema: noteFieldsSchema,
    saved: note ? noteFieldsOf(note) : BLANK,
    save: (changes, values) =>
      note
        ? api.patch(notePath(owner, note), { ...changes, base_revision: note.revision })
        : api.post(notesPath(owner), values),
    onSaved: onClose,
  });
  const { control, form, values } = editor;
  const scopes = NOTE_SCOPES.filter((scope) => scope !== 'session' || values.session);
  return (
    <EditorDialog editor={editor} title={note ? 'Edit note' : 'New note'} onClose={onClose}>
      <TextField control={control} name="title" label="Title" placeholder="Package manager" />
      <Field
        label="Text"
        hint={`Up to ${NOTE_LIMITS.words} words. Keys and passwords are masked.`}
        error={form.formState.errors.body?.message}
      >
        <Textarea rows={4} {...form.register('body')} />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <SelectField control={control} name="kind" label="Kind" hint="Rules and decisions open every session.">
          {NOTE_KINDS.map((kind) => (
            <option key={kind} value={kind}>
              {KIND_NAMES[kind]}
            </option>
          ))}
        </SelectField>
        <SelectField control={control} name="scope" label="Holds for">
          {scopes.map((scope) => (
            <option key={scope} value={scope}>
              {SCOPE_NAMES[scope]}
            </option>
          ))}
        </SelectField>
      </div>
      {values.scope === 'project' && (
        <TextField
          control={control}
          name="project"
          label="Project folder"
          hint="The agent’s working directory, in full."
        />
      )}
      <ListField control={control} name="tags" label="Tags" placeholder="A word to find it by, then Enter" />
    </EditorDialog>
  );
}
