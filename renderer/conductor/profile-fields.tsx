import clsx from 'clsx';
import { Fragment } from 'react';
import type { Profile } from '../../proxy-core/contract/conductor';
import type { Mode } from '../../proxy-core/contract/switches';
import { Field, Input } from '../ui/field';
import { Segmented } from '../ui/segmented';
import { useOverview } from './api';
import { GROUP_TITLES, GROUPS_WORKING_FIRST, works } from './groups';
import { withMode } from './mode';

const CEILINGS = [
  { value: 'off', label: 'Off' },
  { value: 'shadow', label: 'Shadow' },
  { value: 'on', label: 'Allow' },
] as const;

interface ProfileFieldsProps {
  profile: Profile;
  locked: boolean;
  onChange(profile: Profile): void;
}

export function ProfileFields({ profile, locked, onChange }: ProfileFieldsProps) {
  const guards = useOverview().data?.guards ?? [];
  if (locked) return <p className="text-muted">{profile.description} This profile is locked.</p>;

  const ceiling = (of: 'groups' | 'guards', key: string, title: string, note?: string) => {
    const modes: Partial<Record<string, Mode>> = profile[of];
    return (
      <li key={key} className={clsx('flex items-center gap-3 py-1', of === 'groups' ? 'mt-1 border-t pt-2' : 'pl-4')}>
        <p className="min-w-0 flex-1">
          <span className={clsx(of === 'groups' && 'font-medium')}>{title}</span>
          {note && <span className="ml-2 text-muted text-xs">{note}</span>}
        </p>
        <Segmented
          label={title}
          options={CEILINGS}
          value={modes[key] ?? 'on'}
          onChange={(mode) => onChange({ ...profile, [of]: withMode(modes, key, mode, 'on') })}
        />
      </li>
    );
  };
  return (
    <>
      <Field label="Description" className="mb-3">
        <Input
          maxLength={200}
          value={profile.description}
          onChange={(event) => onChange({ ...profile, description: event.target.value })}
        />
      </Field>
      <ul>
        {GROUPS_WORKING_FIRST.map((group) => (
          <Fragment key={group}>
            {ceiling('groups', group, GROUP_TITLES[group], works(group) ? undefined : 'does nothing in this version')}
            {guards.filter((guard) => guard.group === group).map(({ id, title }) => ceiling('guards', id, title))}
          </Fragment>
        ))}
      </ul>
    </>
  );
}
