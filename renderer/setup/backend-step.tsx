import { Plus } from 'lucide-react';
import { useState } from 'react';
import type { ConfigView } from '../../proxy-core/contract/config-api';
import { AddBackend } from '../backends/add-backend';
import { Button } from '../ui/button';
import { Card } from '../ui/card';
import { AddedBackend } from './added-backend';
import { DetectedEngines } from './detected-engines';
import { Step } from './step';

export function BackendStep({ config }: { config: ConfigView }) {
  const [addingKind, setAddingKind] = useState<string>();
  const close = () => setAddingKind(undefined);
  const presets = [...config.kinds.filter((kind) => kind.cloud), { id: 'generic', label: 'Another server' }];
  const oneAnswers = config.backends.some(({ health }) => health.state === 'up');
  return (
    <Step number={1} title="Add a backend" state={oneAnswers ? 'done' : 'current'}>
      <Card flush>
        <ul aria-label="Backends and engines">
          {config.backends.map((backend) => (
            <AddedBackend key={backend.id} config={config} backend={backend} />
          ))}
          <DetectedEngines config={config} />
        </ul>
        <div className="flex flex-wrap items-center gap-1.5 bg-page px-4 py-2.5">
          {presets.map(({ id, label }) => (
            <Button key={id} size="sm" icon={Plus} onClick={() => setAddingKind(id)}>
              {label}
            </Button>
          ))}
        </div>
      </Card>
      {addingKind && <AddBackend config={config} kind={addingKind} onClose={close} onAdded={close} />}
    </Step>
  );
}
