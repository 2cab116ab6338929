import { modelSettingsSchema } from '../../proxy-core/contract/config';
import type { BackendView, ConfigView, ModelView } from '../../proxy-core/contract/config-api';
import { nameOf } from '../../proxy-core/contract/format';
import { api } from '../api/client';
import { kindIn, modelPath } from '../api/config';
import { ModelSwitches } from '../conductor/backend/model-switches';
import { EditorDialog } from '../forms/editor-frame';
import { ListField, NumberField, OptionalTextField } from '../forms/fields';
import { pick } from '../forms/merge';
import { useEditor } from '../forms/use-editor';
import { fallbackChoices } from './fallback';
import { PriceFields, usablePriceSchema } from './price-fields';
import { useListPrices } from './prices';

const schema = modelSettingsSchema
  .pick({ public_id: true, pool: true, context_length: true, fallback: true })
  .extend({ price: usablePriceSchema });

interface ModelEditorProps {
  config: ConfigView;
  backend: BackendView;
  model: ModelView;
  onClose(): void;
}

export function ModelEditor({ config, backend, model, onClose }: ModelEditorProps) {
  const editor = useEditor({
    schema,
    saved: pick(model, schema.keyof().options),
    save: (changes) => api.put(modelPath(backend.id, model.id), { ...changes, base_version: backend.version }),
    onSaved: onClose,
  });
  const { control, form, values } = editor;
  const kind = kindIn(config, backend.kind);
  const listPrices = useListPrices(backend.kind);
  const pools = config.backends.flatMap(({ model_rows }) => model_rows.flatMap(({ pool }) => pool ?? []));
  const bind = <Name extends keyof typeof values>(name: Name) => ({ control, name, lock: model.locks[name] });

  return (
    <EditorDialog drawer editor={editor} title={model.id} description={`On ${nameOf(backend)}`} onClose={onClose}>
      <div className="grid grid-cols-[3fr_3fr_2fr] gap-3">
        <OptionalTextField
          {...bind('public_id')}
          label="Public id"
          placeholder={model.public_id ? model.id : (model.listed_as ?? model.id)}
          hint="The name that clients ask for."
        />
        <OptionalTextField
          {...bind('pool')}
          label="Pool"
          placeholder="None"
          hint="An id shared across backends."
          suggestions={pools}
        />
        <NumberField
          {...bind('context_length')}
          whole
          label="Context length"
          placeholder={String(model.discovered_context_length ?? 'Unknown')}
          hint="In tokens."
        />
      </div>
      <ListField
        {...bind('fallback')}
        label="Fallbacks"
        placeholder="backend or backend/model, then Enter"
        hint={
          backend.fallback.length > 0
            ? `Tried in order, in place of the backend’s own: ${backend.fallback.join(', ')}.`
            : 'Tried in order when this model fails.'
        }
        suggestions={fallbackChoices(config.backends)}
      />
      <PriceFields
        price={values.price}
        onChange={(price) => form.setValue('price', price, { shouldValidate: form.formState.isSubmitted })}
        errors={form.formState.errors.price}
        lock={model.locks.price}
        offpeak={kind.has_offpeak}
        listed={listPrices.of(model.id)}
        asOf={listPrices.asOf}
      />
      <section aria-label="Conductor" className="border-t pt-4">
        <h3 className="font-semibold">Conductor</h3>
        <p className="mb-3 text-muted text-xs">These switches take effect at once.</p>
        <ModelSwitches backend={backend} kind={kind} model={model} />
      </section>
    </EditorDialog>
  );
}
