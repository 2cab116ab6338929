import { Link } from 'wouter';
import { LOCKED_PROFILES } from '../../proxy-core/contract/conductor';
import type { BackendView } from '../../proxy-core/contract/config-api';
import { api, withQuery } from '../api/client';
import { backendPath, kindIn } from '../api/config';
import { useAction, useConfig } from '../api/queries';
import { buttonClass } from '../ui/button';
import { Card } from '../ui/card';
import { Field, Select } from '../ui/field';
import { useDocument } from './api';
import { GroupList } from './group-list';
import { BackendMode, MODE_MEANINGS } from './mode';
import { Problems } from './problems';

export function BackendConductor({ backend }: { backend: BackendView }) {
  const config = useConfig().data;
  const journal = (
    <Link href={withQuery('/conductor/journal', { backend: backend.id })} className={buttonClass({ size: 'sm' })}>
      Open its journal
    </Link>
  );
  return (
    <>
      <Problems />
      <Card title="Conductor" description="Start with shadow, read the journal, then switch it on." actions={journal}>
        <div className="grid grid-cols-2 gap-6">
          <Field label="Mode" lock={backend.locks.harness} hint={MODE_MEANINGS[backend.harness]}>
            {config && <BackendMode backend={backend} cloud={kindIn(config, backend.kind).cloud} />}
          </Field>
          <ProfileField backend={backend} />
        </div>
      </Card>
      <Card
        title="Feature groups"
        description="What a model gets here, unless its own switches under Models say otherwise."
      >
        <GroupList backend={backend} />
      </Card>
    </>
  );
}

function ProfileField({ backend }: { backend: BackendView }) {
  const profiles = useDocument('profiles').data?.value.profiles;
  const save = useAction('config', (harness_profile: string) =>
    api.patch(backendPath(backend.id), { harness_profile, base_version: backend.version }),
  );
  const chosen = save.isPending ? save.variables : backend.harness_profile;
  const names = [...Object.keys(profiles ?? {}), ...LOCKED_PROFILES.keys()];
  const unlisted = chosen !== '' && !names.includes(chosen);
  return (
    <Field
      label="Profile"
      lock={backend.locks.harness_profile}
      hint="A profile can only lower the switches below."
      error={profiles && unlisted ? `There is no profile “${chosen}”, so one is picked by client.` : undefined}
    >
      <Select value={chosen} onChange={(event) => save.mutate(event.target.value)}>
        <option value="">Pick by client</option>
        {(unlisted ? [...names, chosen] : names).map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
    </Field>
  );
}
