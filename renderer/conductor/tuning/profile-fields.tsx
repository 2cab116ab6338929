import clsx from 'clsx';
import { Fragment } from 'react';
import type { Profile } from '../../../proxy-core/contract/conductor';
import { FEATURE_GROUPS, type Mode } from '../../../proxy-core/contract/switches';
import { Field, Input } from '../../ui/field';
import { Segmented } from '../../ui/segmented';
import { useOverview } from '../api';
import { GROUP_TITLES } from '../groups';
import { withMode } from '../mode';
import { ProfilePlan } from './profile-plan';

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

  const ceiling = (of: 'groups' | 'guards', key: string, title: string) => {
    const modes: Partial<Record<string, Mode>> = profile[of];
    return (
      <li key={key} className={clsx('flex items-center gap-3 py-1', of === 'groups' ? 'mt-1 border-t pt-2' : 'pl-4')}>
        <p className={clsx('min-w-0 flex-1', of === 'groups' && 'font-medium')}>{title}</p>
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
      <ProfilePlan profile={profile} onChange={onChange} />
      <ul>
        {FEATURE_GROUPS.map((group) => (
          <Fragment key={group}>
            {ceiling('groups', group, GROUP_TITLES[group])}
            {guards.filter((guard) => guard.group === group).map(({ id, title }) => ceiling('guards', id, title))}
          </Fragment>
        ))}
      </ul>
    </>
  );
}
