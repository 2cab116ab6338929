import {
  NOTE_LIMITS,
  type Note,
  type NoteFields,
  noteFieldsOf,
  noteFieldsSchema,
} from '../../../proxy-core/contract/memory';
import { api } from '../../api/client';
import { EditorDialog } from '../../forms/editor-frame';
import { ListField, SelectField, TextareaField, TextField } from '../../forms/fields';
import { useEditor } from '../../forms/use-editor';
import { Options } from '../../ui/field';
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
  const { control, values } = editor;
  const { session, ...lastingScopes } = SCOPE_NAMES;
  return (
    <EditorDialog editor={editor} title={note ? 'Edit note' : 'New note'} onClose={onClose}>
      <TextField control={control} name="title" label="Title" placeholder="Package manager" />
      <TextareaField
        control={control}
        name="body"
        rows={4}
        label="Text"
        hint={`Up to ${NOTE_LIMITS.words} words. Keys and passwords are masked.`}
      />
      <div className="grid grid-cols-2 gap-3">
        <SelectField control={control} name="kind" label="Kind" hint="Rules and decisions open every session.">
          <Options of={KIND_NAMES} />
        </SelectField>
        <SelectField control={control} name="scope" label="Holds for">
          <Options of={values.session ? SCOPE_NAMES : lastingScopes} />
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
