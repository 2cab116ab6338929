import { backendFieldsSchema } from '../../proxy-core/contract/config';
import type { BackendView, ConfigView } from '../../proxy-core/contract/config-api';
import { api } from '../api/client';
import { backendPath, kindIn } from '../api/config';
import { EditorForm } from '../forms/editor-frame';
import { ListField, NumberField, SegmentedField, SelectField, SwitchField, TextField } from '../forms/fields';
import { pick } from '../forms/merge';
import { useEditor } from '../forms/use-editor';
import { Section } from '../ui/section';
import { toast } from '../ui/toast';
import { KeyField, KindOptions, keySchema } from './connection-fields';
import { fallbackChoices } from './fallback';
import { ProtocolsNote } from './protocols-note';
import { useConnectionTest } from './test-connection';

// The other fields have their own controls, which save at once.
const fieldsSchema = backendFieldsSchema.omit({
  id: true,
  enabled: true,
  harness: true,
  harness_profile: true,
  budget: true,
});
const schema = fieldsSchema.extend({ key: keySchema });

const MODEL_SOURCES = [
  { value: 'discover', label: 'Discovered' },
  { value: 'list', label: 'Fixed list' },
];
const PROTOCOLS = [
  { value: 'auto', label: 'Auto' },
  { value: 'native', label: 'Native' },
  { value: 'translate', label: 'Translate' },
];
const HOSTS = [
  { value: 'auto', label: 'Auto' },
  { value: 'same', label: 'This one' },
  { value: 'exporter', label: 'Exporters' },
  { value: 'off', label: 'Off' },
];
const HOST_HINTS = {
  auto: 'This machine if the URL points here, and otherwise none.',
  same: 'This machine, whatever the URL says.',
  exporter: 'Another machine, through node_exporter and, for NVIDIA GPUs, the DCGM exporter.',
  off: 'No machine is read.',
};
const TIMEOUTS = [
  ['connect', 'Connect timeout'],
  ['first_byte', 'First byte timeout'],
  ['idle', 'Idle timeout'],
] as const;

export function BackendForm({ config, backend }: { config: ConfigView; backend: BackendView }) {
  const editor = useEditor({
    schema,
    saved: { ...pick(backend, fieldsSchema.keyof().options), key: '' },
    save: (changes) => api.patch(backendPath(backend.id), { ...changes, base_version: backend.version }),
    onSaved: () => toast.success('Saved'),
  });
  const { control, values } = editor;
  const kind = kindIn(config, values.kind);
  const others = config.backends.filter(({ id }) => id !== backend.id);
  const discovering = values.models_mode === 'discover';
  const test = useConnectionTest({ kind: kind.id, url: values.url, key: values.key, id: backend.id });
  const bind = <Name extends keyof typeof values>(name: Name, className = 'col-span-full') => ({
    control,
    name,
    className,
    lock: backend.locks[name],
  });

  return (
    <EditorForm editor={editor} label="Backend settings" route={`/backends/${backend.id}`}>
      <Section title="Connection" description="A stored key goes only to the host and port that it was saved for.">
        <TextField {...bind('label', 'col-span-3')} label="Label" placeholder={backend.id} />
        <SelectField {...bind('kind', 'col-span-3')} label="Kind">
          <KindOptions kinds={config.kinds} />
        </SelectField>
        <TextField {...bind('url')} label="URL" />
        <KeyField {...bind('key')} kind={kind} stored={backend} />
        <div className="col-span-full flex items-start gap-3">
          {test.button}
          <div className="min-w-0 flex-1">{test.result}</div>
        </div>
      </Section>
      <Section
        title="Models and fallbacks"
        description="What this backend offers, and where a request goes when it fails."
      >
        <SegmentedField {...bind('models_mode', 'col-span-2')} label="Models" options={MODEL_SOURCES} />
        <ListField
          {...bind('models', 'col-span-4')}
          label={discovering ? 'Extra models' : 'Listed models'}
          placeholder="Model id, then Enter"
          hint={discovering ? 'Offered beside the ones that the backend lists.' : 'Only these are offered.'}
        />
        <ListField
          {...bind('fallback')}
          label="Fallbacks"
          placeholder="backend or backend/model, then Enter"
          hint="Tried in order. A backend alone is asked for the same model."
          suggestions={fallbackChoices(others)}
        />
      </Section>
      <Section title="Limits" description="Timeouts are in seconds. A blank field takes the default that it shows.">
        <div className="col-span-full grid grid-cols-4 gap-3">
          <NumberField {...bind('max_inflight', '')} whole label="Requests at once" placeholder="Unlimited" />
          {TIMEOUTS.map(([name, label]) => (
            <NumberField
              key={name}
              {...bind(`timeout_${name}`, '')}
              label={label}
              placeholder={String(kind.timeouts[name])}
            />
          ))}
        </div>
      </Section>
      <Section
        title="Protocols"
        description="Some agents speak only the Messages or the Responses API. Auto picks the best way for this kind."
      >
        <SegmentedField {...bind('protocols')} label="Messages and Responses requests" options={PROTOCOLS} />
        <ProtocolsNote kind={kind} backend={{ protocols: values.protocols, harness: backend.harness }} />
        <SwitchField
          {...bind('inject_usage')}
          label="Ask for token counts on streams"
          hint="Turn this off only for a server that rejects stream_options. Its streams may then go unmeasured."
        />
      </Section>
      <Section title="Machine" description="Its CPU, memory and GPU are read only while the Parallel view is open.">
        <SegmentedField {...bind('host')} label="Where it is read" options={HOSTS} hint={HOST_HINTS[values.host]} />
        {values.host === 'exporter' && (
          <>
            <TextField {...bind('host_url', 'col-span-3')} label="node_exporter" placeholder="http://gpu-box:9100" />
            <TextField
              {...bind('host_dcgm_url', 'col-span-3')}
              label="DCGM exporter"
              placeholder="http://gpu-box:9400"
            />
          </>
        )}
      </Section>
    </EditorForm>
  );
}
