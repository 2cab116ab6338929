import { userFieldsSchema } from '../../proxy-core/contract/config';
import type { UserView } from '../../proxy-core/contract/config-api';
import { api } from '../api/client';
import { userPath } from '../api/config';
import { EditorDialog } from '../forms/editor-frame';
import { ListField, TextField } from '../forms/fields';
import { useEditor } from '../forms/use-editor';
import { Field } from '../ui/field';
import { Segmented } from '../ui/segmented';
import type { NewUser } from './new-key';

const schema = userFieldsSchema
  .pick({ label: true, models: true })
  .refine(({ models }) => models?.length !== 0, { path: ['models'], error: 'Name at least one model' });

const ACCESS = [
  { value: 'all', label: 'All models' },
  { value: 'some', label: 'Only some' },
] as const;

interface UserEditorProps {
  /** Absent for a new one. */
  user?: UserView;
  models: string[];
  onClose(): void;
  onSaved(user: NewUser): void;
}

export function UserEditor({ user, models, onClose, onSaved }: UserEditorProps) {
  const editor = useEditor({
    schema,
    saved: { label: user?.label ?? '', models: user?.models ?? null },
    save: (changes, values) =>
      user
        ? api.patch<NewUser>(userPath(user.id), { ...changes, base_version: user.version })
        : api.post<NewUser>('/v1/config/users', values),
    onSaved,
  });
  const { control, form, values } = editor;
  return (
    <EditorDialog
      editor={editor}
      title={user ? `Edit ${user.label}` : 'New key'}
      action={user ? 'Save' : 'Create key'}
      onClose={onClose}
    >
      <TextField
        control={control}
        name="label"
        label="Label"
        placeholder="laptop"
        hint="Names this key’s requests in Usage."
      />
      <Field label="May use">
        <Segmented
          options={ACCESS}
          value={values.models ? 'some' : 'all'}
          onChange={(access) => form.setValue('models', access === 'all' ? null : (user?.models ?? []))}
        />
      </Field>
      {values.models && (
        <ListField
          control={control}
          name="models"
          label="Allowed models"
          placeholder="Model id or pattern, then Enter"
          hint="* matches any characters, as in ollama/* or qwen*."
          suggestions={models}
        />
      )}
    </EditorDialog>
  );
}
