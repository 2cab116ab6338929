import { backendFieldsSchema } from '../../../proxy-core/contract/config';
import type { BackendView } from '../../../proxy-core/contract/config-api';
import { nameOf } from '../../../proxy-core/contract/format';
import { api } from '../../api/client';
import { backendPath } from '../../api/config';
import { EditorDialog } from '../../forms/editor-frame';
import { NumberField, SegmentedField } from '../../forms/fields';
import { pick } from '../../forms/merge';
import { useEditor } from '../../forms/use-editor';
import { MODE_CHOICES, MODE_NAMES } from '../mode';

export const WRITER_NAMES = { auto: 'Auto', ...MODE_NAMES };

const schema = backendFieldsSchema.pick({
  writer: true,
  writer_usd_day: true,
  writer_runs_day: true,
  writer_prompt_tokens: true,
});

const CAPS = [
  ['writer_runs_day', 'Runs a day', 'Interrupted runs count.'],
  ['writer_usd_day', 'USD a day', 'A cloud model needs a price.'],
  ['writer_prompt_tokens', 'Prompt tokens', 'A longer conversation is cut.'],
] as const;

export function WriterEditor({ backend, onClose }: { backend: BackendView; onClose(): void }) {
  const { locks } = backend;
  const editor = useEditor({
    schema,
    saved: pick(backend, schema.keyof().options),
    save: (changes) => api.patch(backendPath(backend.id), { ...changes, base_version: backend.version }),
    onSaved: onClose,
  });
  return (
    <EditorDialog editor={editor} title={`The writer on ${nameOf(backend)}`} onClose={onClose}>
      <SegmentedField
        control={editor.control}
        name="writer"
        label="Writer"
        lock={locks.writer}
        hint="Each run sends the conversation once more, at the model’s price. It never goes above the model’s memory switch."
        options={[{ value: 'auto', label: WRITER_NAMES.auto }, ...MODE_CHOICES]}
      />
      <div className="grid grid-cols-3 gap-3">
        {CAPS.map(([name, label, hint]) => (
          <NumberField
            key={name}
            control={editor.control}
            name={name}
            label={label}
            hint={hint}
            lock={locks[name]}
            whole={name !== 'writer_usd_day'}
          />
        ))}
      </div>
    </EditorDialog>
  );
}
