import { Link } from 'wouter';
import { LOCKED_PROFILES } from '../../../proxy-core/contract/conductor';
import type { BackendView } from '../../../proxy-core/contract/config-api';
import type { KindInfo } from '../../../proxy-core/contract/kind';
import { withQuery } from '../../api/client';
import { useBackendField } from '../../backends/use-backend-field';
import { buttonClass } from '../../ui/button';
import { Card } from '../../ui/card';
import { Field, Options, Select } from '../../ui/field';
import { useDocument } from '../api';
import { BackendMode, MODE_MEANINGS } from '../mode';
import { Problems } from '../problems';
import { GroupList } from './group-list';

export function BackendConductor({ backend, kind }: { backend: BackendView; kind: KindInfo }) {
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
            <BackendMode backend={backend} kind={kind} />
          </Field>
          <ProfileField backend={backend} />
        </div>
      </Card>
      <Card
        title="Feature groups"
        description="What a model gets here, unless its own switches under Models say otherwise."
      >
        <GroupList backend={backend} kind={kind} />
      </Card>
    </>
  );
}

function ProfileField({ backend }: { backend: BackendView }) {
  const profiles = useDocument('profiles').data?.value.profiles;
  const [chosen, choose] = useBackendField(backend, 'harness_profile');
  const names = [...Object.keys(profiles ?? {}), ...LOCKED_PROFILES.keys()];
  const unlisted = chosen !== '' && !names.includes(chosen);
  return (
    <Field
      label="Profile"
      lock={backend.locks.harness_profile}
      hint="A profile can only lower the switches below."
      error={profiles && unlisted ? `There is no profile “${chosen}”, so one is picked by client.` : undefined}
    >
      <Select value={chosen} onChange={(event) => choose(event.target.value)}>
        <option value="">Pick by client</option>
        <Options of={unlisted ? [...names, chosen] : names} />
      </Select>
    </Field>
  );
}
