import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Radar } from 'lucide-react';
import type { ConfigView } from '../../proxy-core/contract/config-api';
import type { DetectedEngine } from '../../proxy-core/contract/fleet';
import { api } from '../api/client';
import { kindIn } from '../api/config';
import { useAction } from '../api/queries';
import { KindIcon } from '../backends/kind-icon';
import { nameModels } from '../backends/name-models';
import { freeId } from '../backends/new-backend';
import { Button } from '../ui/button';
import { Row } from './row';

/** The engines on this computer that are no backend yet. */
export function DetectedEngines({ config }: { config: ConfigView }) {
  const urls = config.backends.map(({ url }) => url);
  const detection = useQuery({
    queryKey: ['detect', urls],
    queryFn: () => api.post<{ data: DetectedEngine[] }>('/v1/config/detect'),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  const found = detection.data?.data ?? [];
  const fresh = found.filter(({ backend, url }) => !backend && !urls.includes(url));
  if (fresh.length > 0) return fresh.map((engine) => <Engine key={engine.url} config={config} engine={engine} />);

  const sought = config.kinds.flatMap((kind) => (kind.usual_port ? kind.label : []));
  const icon = (
    <span className="grid size-9 shrink-0 place-items-center rounded-full bg-accent-soft text-accent">
      <Radar aria-hidden className="size-4" />
    </span>
  );
  const none = found.length > 0 ? 'No other engine found' : 'No engine found on this computer';
  return (
    <Row
      icon={icon}
      title={detection.isPending ? 'Looking for engines on this computer…' : none}
      detail={
        detection.error?.message ??
        `Start ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(sought)} on its usual port.`
      }
    >
      <Button busy={detection.isFetching} onClick={() => detection.refetch()}>
        Look again
      </Button>
    </Row>
  );
}

function Engine({ config, engine }: { config: ConfigView; engine: DetectedEngine }) {
  const kind = kindIn(config, engine.kind);
  const fields = { id: freeId(kind.id, config.backends), kind: kind.id, url: engine.url, label: kind.label };
  const add = useAction('config', () => api.post('/v1/config/backends', fields));
  return (
    <Row icon={<KindIcon kind={kind} />} title={`${kind.label} is running here`} detail={nameModels(engine.models)}>
      <Button variant="primary" busy={add.isPending} onClick={() => add.mutate()}>
        Add {kind.label}
      </Button>
    </Row>
  );
}
