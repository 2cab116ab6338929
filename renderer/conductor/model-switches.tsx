import type { BackendView, ModelView } from '../../proxy-core/contract/config-api';
import type { FeatureSwitches } from '../../proxy-core/contract/switches';
import { api } from '../api/client';
import { modelPath } from '../api/config';
import { useAction } from '../api/queries';
import { Select } from '../ui/field';
import { GroupList } from './group-list';
import { GROUP_TITLES } from './groups';
import { MODE_CHOICES, MODE_NAMES } from './mode';

export function ModelSwitches({ backend, model }: { backend: BackendView; model: ModelView }) {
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
        model={model}
        control={(group) => (
          <Select
            aria-label={GROUP_TITLES[group]}
            className="w-24 shrink-0"
            value={features[group] ?? 'inherit'}
            // A change made before the last one has landed would carry a stale version.
            onChange={(event) => save.isPending || save.mutate({ ...features, [group]: event.target.value })}
          >
            {[{ value: 'inherit', label: 'Inherit' }, ...MODE_CHOICES].map(({ value, label }) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        )}
      />
    </>
  );
}
