import type { ReactNode } from 'react';
import { findProfile } from '../../../proxy-core/contract/conductor';
import type { BackendView, ModelView } from '../../../proxy-core/contract/config-api';
import type { KindInfo } from '../../../proxy-core/contract/kind';
import { FEATURE_GROUPS, type FeatureGroup, lowerMode, resolveFeatures } from '../../../proxy-core/contract/switches';
import { useDocument, useOverview } from '../api';
import { costSentence, extraAmount, extraVolume, GROUP_TITLES, SENDING_GROUPS, sumCosts } from '../groups';
import { ModeBadge } from '../mode';

interface GroupListProps {
  backend: BackendView;
  kind: KindInfo;
  /** Without it, the list is of a model that inherits everything, and the costs are the whole backend's. */
  model?: ModelView;
  control?(group: FeatureGroup): ReactNode;
}

/** The ten groups: what each resolves to, what it costs, and what it did cost in the last 24 hours. */
export function GroupList({ backend, kind, model, control }: GroupListProps) {
  const costs = useOverview().data?.costs;
  const profiles = useDocument('profiles').data?.value.profiles;
  const resolved = resolveFeatures(backend.harness, kind.cloud, model?.features);
  const profile = findProfile(profiles ?? {}, backend.harness_profile);
  const own = costs?.filter((cost) => cost.backend === backend.id && (!model || cost.model === model.id));

  return (
    <ul aria-label="Feature groups" className="divide-y">
      {FEATURE_GROUPS.map((group) => {
        const spent = own && sumCosts(own.filter(({ feature }) => feature === group));
        return (
          <li key={group} aria-label={GROUP_TITLES[group]} className="flex items-center gap-3 py-2">
            <div className="min-w-0 flex-1">
              <p className="font-medium">{GROUP_TITLES[group]}</p>
              <p className="text-muted text-xs">{costSentence(group, kind)}</p>
              {spent && (spent.extra_requests > 0 || SENDING_GROUPS.includes(group)) && (
                <p className="text-xs tabular-nums">
                  Last 24 hours:{' '}
                  {spent.extra_requests === 0 ? 'no extra requests' : `${extraVolume(spent)}, ${extraAmount(spent)}`}
                </p>
              )}
            </div>
            {control?.(group)}
            <span className="w-16 shrink-0 text-right">
              <span className="sr-only">Resolves to </span>
              <ModeBadge mode={lowerMode(resolved[group], profile?.groups[group] ?? 'on')} />
            </span>
          </li>
        );
      })}
    </ul>
  );
}
