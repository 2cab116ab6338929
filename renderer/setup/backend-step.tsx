import { useQuery } from '@tanstack/react-query';
import { Check, Plus, Radar } from 'lucide-react';
import { useState } from 'react';
import type { ConfigView } from '../../proxy-core/contract/config-api';
import type { DetectedEngine } from '../../proxy-core/contract/fleet';
import { plural } from '../../proxy-core/contract/format';
import { api } from '../api/client';
import { kindIn, nameOf } from '../api/config';
import { useAction } from '../api/queries';
import { AddBackend } from '../backends/add-backend';
import { KindIcon } from '../backends/kind-icon';
import { freeId } from '../backends/new-backend';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Card } from '../ui/card';
import { toast } from '../ui/toast';
import { Step } from './step';
import { UnpricedClouds } from './unpriced-clouds';

const ROW = 'flex min-h-16 items-center gap-3 px-4 py-2';

export function BackendStep({ config }: { config: ConfigView }) {
  const [addingKind, setAddingKind] = useState<string>();
  const presets = [...config.kinds.filter((kind) => kind.cloud), { id: 'generic', label: 'Another server' }];
  return (
    <Step number={1} title="Add a backend" state={config.setup_needed ? 'current' : 'done'}>
      <Card flush>
        <DetectedEngines config={config} />
        <div className="flex flex-wrap items-center gap-1.5 border-t bg-page px-4 py-2.5">
          {presets.map(({ id, label }) => (
            <Button key={id} size="sm" icon={Plus} onClick={() => setAddingKind(id)}>
              {label}
            </Button>
          ))}
        </div>
      </Card>
      <UnpricedClouds config={config} />
      {addingKind && (
        <AddBackend
          config={config}
          kind={addingKind}
          onClose={() => setAddingKind(undefined)}
          onAdded={(backend) => {
            setAddingKind(undefined);
            toast.success(`Added ${nameOf(backend)}`);
          }}
        />
      )}
    </Step>
  );
}

function DetectedEngines({ config }: { config: ConfigView }) {
  const detection = useQuery({
    queryKey: ['detect'],
    queryFn: () => api.post<{ data: DetectedEngine[] }>('/v1/config/detect'),
    staleTime: 0,
  });
  const engines = detection.data?.data ?? [];
  if (engines.length > 0) {
    return (
      <ul aria-label="Engines on this computer" className="divide-y">
        {engines.map((engine) => (
          <Engine key={engine.url} config={config} engine={engine} onAdded={detection.refetch} />
        ))}
      </ul>
    );
  }
  const sought = config.kinds.flatMap((kind) => (kind.usual_port ? kind.label : []));
  return (
    <div className={ROW}>
      <span className="grid size-9 shrink-0 place-items-center rounded-full bg-accent-soft text-accent">
        <Radar aria-hidden className="size-4" />
      </span>
      <div role="status" className="min-w-0 flex-1">
        <p className="font-semibold">
          {detection.isPending ? 'Looking for engines on this computer…' : 'No engine found on this computer'}
        </p>
        <p className="text-muted text-xs">
          {detection.error?.message ??
            `Start ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(sought)} on its usual port.`}
        </p>
      </div>
      <Button busy={detection.isFetching} onClick={() => detection.refetch()}>
        Look again
      </Button>
    </div>
  );
}

function Engine({
  config,
  engine,
  onAdded,
}: {
  config: ConfigView;
  engine: DetectedEngine;
  onAdded(): Promise<unknown>;
}) {
  const kind = kindIn(config, engine.kind);
  const add = useAction('config', async () => {
    await api.post('/v1/config/backends', {
      id: freeId(kind.id, config.backends),
      kind: kind.id,
      url: engine.url,
      label: kind.label,
    });
    await onAdded();
  });
  return (
    <li className={ROW}>
      <KindIcon kind={kind} />
      <div className="min-w-0 flex-1">
        <p className="font-semibold">{kind.label} is running here</p>
        <p className="truncate text-muted text-xs">
          {[plural(engine.models.length, 'model'), engine.models.map(({ id }) => id).join(', ')]
            .filter(Boolean)
            .join(': ')}
        </p>
      </div>
      {engine.backend ? (
        <Badge tone="good">
          <Check aria-hidden className="size-3" />
          Added
        </Badge>
      ) : (
        <Button variant="primary" busy={add.isPending} onClick={() => add.mutate()}>
          Add {kind.label}
        </Button>
      )}
    </li>
  );
}
