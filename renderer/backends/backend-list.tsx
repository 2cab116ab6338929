import { Plus, Server } from 'lucide-react';
import { useState } from 'react';
import { Link, useLocation } from 'wouter';
import type { BackendView, ConfigView } from '../../proxy-core/contract/config-api';
import { nameOf, plural } from '../../proxy-core/contract/format';
import { kindIn } from '../api/config';
import { MODE_TONES } from '../conductor/mode';
import { Badge } from '../ui/badge';
import { Button, buttonClass } from '../ui/button';
import { Card } from '../ui/card';
import { Page } from '../ui/page';
import { Empty } from '../ui/states';
import { AddBackend } from './add-backend';
import { EnabledSwitch } from './enabled-switch';
import { Health } from './health';
import { KindIcon } from './kind-icon';
import { unpricedModels } from './prices';
import { SpentToday } from './spent-today';

export function BackendList({ config }: { config: ConfigView }) {
  const [adding, setAdding] = useState(false);
  const [, navigate] = useLocation();
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add backend
    </Button>
  );
  return (
    <Page title="Backends" description="The engines and cloud APIs behind your address." actions={add}>
      <Card flush>
        {config.backends.length === 0 ? (
          <Empty
            icon={Server}
            title="No backends yet"
            action={
              <Link href="/setup" className={buttonClass()}>
                Find engines on this computer
              </Link>
            }
          >
            Add an engine such as Ollama or vLLM, or a cloud API with its key.
          </Empty>
        ) : (
          <ul aria-label="Backends" className="divide-y">
            {config.backends.map((backend) => (
              <BackendRow key={backend.id} config={config} backend={backend} />
            ))}
          </ul>
        )}
      </Card>
      {adding && (
        <AddBackend
          config={config}
          onClose={() => setAdding(false)}
          onAdded={({ id }) => navigate(`/backends/${id}/models`)}
        />
      )}
    </Page>
  );
}

function BackendRow({ config, backend }: { config: ConfigView; backend: BackendView }) {
  const kind = kindIn(config, backend.kind);
  const models = backend.model_rows.filter((model) => model.enabled);
  const unpriced = unpricedModels(config, backend).length;
  const problem = backend.health.state === 'down' && backend.health.error;
  return (
    <li className="relative flex items-center gap-3 px-4 py-3 hover:bg-page">
      <KindIcon kind={kind} />
      <div className="min-w-0 flex-1">
        <p className="flex items-center gap-2">
          <Link
            href={`/backends/${backend.id}`}
            className="truncate rounded-xs font-semibold after:absolute after:inset-0"
          >
            {nameOf(backend)}
          </Link>
          {backend.harness !== 'off' && <Badge tone={MODE_TONES[backend.harness]}>Conductor {backend.harness}</Badge>}
        </p>
        <p className={problem ? 'line-clamp-2 text-bad text-xs' : 'truncate text-muted text-xs'}>
          {problem || `${kind.label} · ${backend.url}`}
        </p>
      </div>
      <div className="w-40 shrink-0 max-lg:hidden">
        <SpentToday backend={backend.id} />
      </div>
      <Link
        href={`/backends/${backend.id}/models`}
        className="relative w-24 shrink-0 rounded-xs tabular-nums hover:underline lg:w-32"
      >
        {plural(models.length, 'model')}
        {unpriced > 0 && <span className="block text-warn text-xs">{unpriced} unpriced</span>}
      </Link>
      <div className="w-26 shrink-0 lg:w-32">
        <Health health={backend.health} />
      </div>
      <EnabledSwitch backend={backend} />
    </li>
  );
}
