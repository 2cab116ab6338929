import { CHANNELS, type Profile } from '../../../proxy-core/contract/conductor';
import { EFFORTS, effortSchema } from '../../../proxy-core/contract/plan';
import { Field, Options, Select } from '../../ui/field';
import { useDocument } from '../api';

const CHANNEL_NAMES = {
  reasoning: 'In the reasoning',
  inline: 'As titles in opencode, else in the reasoning',
  content: 'In the answer',
};

/** A profile's wishes for the plan. */
export function ProfilePlan({ profile, onChange }: { profile: Profile; onChange(profile: Profile): void }) {
  const classes = useDocument('router').data?.value.classes ?? {};
  const setEffort = (id: string, chosen: string) => {
    const { [id]: _, ...others } = profile.efforts;
    const { data: effort } = effortSchema.safeParse(chosen);
    onChange({ ...profile, efforts: effort ? { ...others, [id]: effort } : others });
  };
  return (
    <div className="mb-3 grid grid-cols-2 gap-3">
      <Field label="Default class">
        <Select
          value={profile.default_class}
          onChange={(event) => onChange({ ...profile, default_class: event.target.value })}
        >
          <Options of={[...new Set([...Object.keys(classes), profile.default_class])]} />
        </Select>
      </Field>
      <Field label="Status lines go">
        <Select
          value={profile.channel}
          onChange={(event) =>
            onChange({
              ...profile,
              channel: CHANNELS.find((channel) => channel === event.target.value) ?? profile.channel,
            })
          }
        >
          <Options of={CHANNEL_NAMES} />
        </Select>
      </Field>
      <details className="col-span-2">
        <summary className="cursor-pointer font-medium">Effort by class</summary>
        <div className="mt-2 grid grid-cols-4 gap-3">
          {Object.entries(classes).map(([id, { effort }]) => (
            <Field key={id} label={id}>
              <Select value={profile.efforts[id] ?? ''} onChange={(event) => setEffort(id, event.target.value)}>
                <option value="">Its own ({effort})</option>
                <Options of={EFFORTS} />
              </Select>
            </Field>
          ))}
        </div>
      </details>
    </div>
  );
}
