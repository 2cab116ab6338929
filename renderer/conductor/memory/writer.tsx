import { memorySchema, type WriterDay } from '../../../proxy-core/contract/memory';
import { useConfig } from '../../api/queries';
import { NumberField, SegmentedField } from '../../forms/fields';
import { Section } from '../../ui/section';
import { DocumentForm } from '../documents/document-form';
import { MODE_CHOICES } from '../mode';
import { WriterBackends } from './writer-backends';

export function Writer({ today }: { today: Record<string, WriterDay> }) {
  const config = useConfig().data;
  return (
    <DocumentForm name="memory" label="Writer" schema={memorySchema}>
      {({ control, values }) => (
        <>
          <Section
            title="Writer"
            description="When a conversation pauses or is compacted, one more request asks its model what is worth noting."
          >
            <SegmentedField
              control={control}
              name="writer"
              className="col-span-3"
              label="On backends set to Auto"
              hint="Auto never uses a paid cloud model."
              options={MODE_CHOICES}
            />
            <NumberField
              control={control}
              name="idle_seconds"
              whole
              className="col-span-3"
              label="Pause, in seconds"
              hint="On a local engine it gives way to any client."
            />
          </Section>
          {config && config.backends.length > 0 && <WriterBackends config={config} settings={values} today={today} />}
        </>
      )}
    </DocumentForm>
  );
}
