import { ArrowLeft, ServerOff, Trash2 } from 'lucide-react';
import { Link, useLocation } from 'wouter';
import type { BackendView, ConfigView } from '../../proxy-core/contract/config-api';
import { nameOf } from '../../proxy-core/contract/format';
import { api, withQuery } from '../api/client';
import { backendPath, kindIn } from '../api/config';
import { useAction } from '../api/queries';
import { BackendConductor } from '../conductor/backend/backend-conductor';
import { Button, buttonClass, IconButton } from '../ui/button';
import { confirm } from '../ui/confirm';
import { LockedBy } from '../ui/field';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { Empty } from '../ui/states';
import { NavTabs } from '../ui/tabs';
import { toast } from '../ui/toast';
import { BackendForm } from './backend-form';
import { EnabledSwitch } from './enabled-switch';
import { Health } from './health';
import { ModelList } from './model-list';
import { useCheck } from './use-check';

const back = (
  <Link href="/backends" aria-label="All backends" title="All backends" className={buttonClass({ size: 'icon' })}>
    <ArrowLeft aria-hidden className="size-3.5" />
  </Link>
);

export function BackendPage({ config, id, tab }: { config: ConfigView; id: string; tab: string | undefined }) {
  const backend = config.backends.find((candidate) => candidate.id === id);
  if (!backend) {
    return (
      <Page title={id} lead={back}>
        <Empty icon={ServerOff} title="There is no such backend">
          It may have been deleted. Its requests are still under Usage.
        </Empty>
      </Page>
    );
  }
  const kind = kindIn(config, backend.kind);
  const lock = backend.locks.enabled ?? backend.locks.id;
  const home = `/backends/${id}`;
  const links = [
    { href: home, label: 'Settings' },
    { href: `${home}/models`, label: `Models (${backend.model_rows.length})` },
    { href: `${home}/conductor`, label: 'Conductor' },
  ];
  const description = (
    <p className="flex flex-wrap items-baseline gap-x-3">
      <Health health={backend.health} />
      <span className="truncate">{backend.label ? `${kind.label} · ${id}` : kind.label}</span>
      {lock && <LockedBy variable={lock} />}
    </p>
  );
  return (
    <Page
      title={nameOf(backend)}
      lead={back}
      description={description}
      actions={<Actions backend={backend} />}
      fill={tab === 'models'}
    >
      <NavTabs label="Backend" links={links} />
      {backend.health.state === 'down' && <Down backend={backend} />}
      {/* Hidden rather than removed, so that a look at the models loses nothing that was typed. */}
      <div hidden={tab === 'models' || tab === 'conductor'}>
        <BackendForm config={config} backend={backend} />
      </div>
      {tab === 'models' && <ModelList config={config} backend={backend} kind={kind} />}
      {tab === 'conductor' && <BackendConductor backend={backend} kind={kind} />}
    </Page>
  );
}

function Down({ backend }: { backend: BackendView }) {
  const check = useCheck(backend);
  const again = (
    <Button size="sm" className="-my-1" busy={check.isPending} onClick={() => check.mutate()}>
      Check again
    </Button>
  );
  return (
    <Notice tone="bad" action={again}>
      {backend.health.error}
    </Notice>
  );
}

function Actions({ backend }: { backend: BackendView }) {
  const [, navigate] = useLocation();
  const remove = useAction('config', async () => {
    await api.delete(withQuery(backendPath(backend.id), { base_version: backend.version }));
    navigate('/backends');
    toast.success(`Deleted ${nameOf(backend)}`);
  });
  const askAndRemove = async () => {
    const body =
      'Its key, its prices and the rules and fallbacks that name it go too. Its requests stay in Usage and Requests.';
    if (await confirm({ title: `Delete ${nameOf(backend)}?`, body, action: 'Delete' })) remove.mutate();
  };
  return (
    <>
      <Link href={withQuery('/usage', { backend: backend.id })} className={buttonClass({ variant: 'ghost' })}>
        See usage
      </Link>
      <IconButton
        label="Delete backend"
        icon={Trash2}
        disabled={Boolean(backend.locks.id)}
        busy={remove.isPending}
        onClick={askAndRemove}
      />
      <EnabledSwitch backend={backend} />
    </>
  );
}
