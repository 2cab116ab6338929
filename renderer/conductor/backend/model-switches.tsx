import type { BackendView, ModelView } from '../../../proxy-core/contract/config-api';
import type { KindInfo } from '../../../proxy-core/contract/kind';
import type { FeatureSwitches } from '../../../proxy-core/contract/switches';
import { api } from '../../api/client';
import { modelPath } from '../../api/config';
import { useAction } from '../../api/queries';
import { Options, Select } from '../../ui/field';
import { GROUP_TITLES } from '../groups';
import { MODE_NAMES } from '../mode';
import { GroupList } from './group-list';

export function ModelSwitches({ backend, kind, model }: { backend: BackendView; kind: KindInfo; model: ModelView }) {
  const save = useAction('config', (features: FeatureSwitches) =>
    api.put(modelPath(backend.id, model.id), { features, base_version: backend.version }),
  );
  const features = save.isPending ? save.variables : model.features;
  return (
    <>
      {backend.harness !== 'on' && (
        <p className="mb-1 text-xs">No group goes above the backend’s mode, which is {MODE_NAMES[backend.harness]}.</p>
      )}
      <GroupList
        backend={backend}
        kind={kind}
        model={model}
        control={(group) => (
          <Select
            aria-label={GROUP_TITLES[group]}
            className="w-24 shrink-0"
            value={features[group] ?? 'inherit'}
            // A change made before the last one has landed would carry a stale version.
            onChange={(event) => save.isPending || save.mutate({ ...features, [group]: event.target.value })}
          >
            <Options of={{ inherit: 'Inherit', ...MODE_NAMES }} />
          </Select>
        )}
      />
    </>
  );
}
