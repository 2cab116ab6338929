import { useState } from 'react';
import { backendFieldsSchema } from '../../proxy-core/contract/config';
import type { BackendView, ConfigView } from '../../proxy-core/contract/config-api';
import { api } from '../api/client';
import { kindIn } from '../api/config';
import { EditorDialog } from '../forms/editor-frame';
import { SelectField, TextField } from '../forms/fields';
import { useEditor } from '../forms/use-editor';
import { KeyField, KindOptions, keySchema } from './connection-fields';
import { freeId, usualUrl } from './new-backend';
import { useConnectionTest } from './test-connection';

const schema = backendFieldsSchema.pick({ kind: true, id: true, url: true, label: true }).extend({ key: keySchema });

interface AddBackendProps {
  config: ConfigView;
  kind?: string;
  onClose(): void;
  onAdded(backend: BackendView): void;
}

export function AddBackend({ config, kind: firstKind = 'ollama', onClose, onAdded }: AddBackendProps) {
  const suggestionsFor = (kind: string) => ({ id: freeId(kind, config.backends), url: usualUrl(kindIn(config, kind)) });
  const [blank] = useState({ kind: firstKind, label: '', key: '', ...suggestionsFor(firstKind) });
  const editor = useEditor({
    schema,
    saved: blank,
    save: (_, fields) => api.post<BackendView>('/v1/config/backends', fields),
    onSaved: onAdded,
  });
  const { control, values, form } = editor;
  const kind = kindIn(config, values.kind);
  const test = useConnectionTest({ kind: kind.id, url: values.url, key: values.key });

  /** What was typed stays; what was only suggested follows the kind. */
  const suggestFor = (chosen: string) => {
    const [before, after] = [suggestionsFor(kind.id), suggestionsFor(chosen)];
    for (const name of ['id', 'url'] as const) if (values[name] === before[name]) form.setValue(name, after[name]);
  };

  return (
    <EditorDialog
      editor={editor}
      title="Add backend"
      action="Add"
      aside={test.button}
      alert={test.result}
      onClose={onClose}
    >
      <div className="grid grid-cols-[3fr_2fr_2fr] gap-3">
        <SelectField control={control} name="kind" label="Kind" onChosen={suggestFor}>
          <KindOptions kinds={config.kinds} />
        </SelectField>
        <TextField control={control} name="id" label="Id" hint="Cannot change later." />
        <TextField control={control} name="label" label="Label" placeholder="Optional" />
      </div>
      <TextField control={control} name="url" label="URL" placeholder="http://host:port/v1" />
      <KeyField control={control} name="key" kind={kind} />
    </EditorDialog>
  );
}
