import { KeyRound, Pencil, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import type { ConfigView, UserView } from '../../proxy-core/contract/config-api';
import { formatDate, UNKNOWN } from '../../proxy-core/contract/format';
import { api, withQuery } from '../api/client';
import { listedModels, userPath } from '../api/config';
import { useAction, useConfig } from '../api/queries';
import { describeBudget } from '../budgets/budget-text';
import { Button, IconButton } from '../ui/button';
import { Card } from '../ui/card';
import { confirm } from '../ui/confirm';
import { LockedBy } from '../ui/field';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { Switch } from '../ui/switch';
import { type Column, Table } from '../ui/table';
import { toast } from '../ui/toast';
import { NewKey, type NewUser } from './new-key';
import { UserEditor } from './user-editor';

const COLUMNS: Column<UserView>[] = [
  {
    header: 'Label',
    cell: ({ label, enabled }) => <span className={enabled ? 'font-medium' : 'text-muted'}>{label}</span>,
  },
  { header: 'Key', className: 'w-20', cell: ({ last4 }) => <code className="text-muted">…{last4}</code> },
  {
    header: 'Models',
    cell: ({ models, variable }) => (variable ? <LockedBy variable={variable} /> : describeModels(models)),
  },
  {
    header: 'Budget',
    className: 'w-36 max-lg:hidden',
    cell: ({ budget }) => (budget ? describeBudget(budget) : <span className="text-muted">None</span>),
  },
  {
    header: 'Created',
    className: 'w-28 max-xl:hidden',
    cell: ({ created_ms }) => (created_ms ? formatDate(created_ms) : UNKNOWN),
  },
];

function describeModels(models: string[] | null): string {
  return models === null ? 'All models' : models.join(', ') || 'No models';
}

export default function UsersScreen() {
  const query = useConfig();
  const [adding, setAdding] = useState(false);
  const [created, setCreated] = useState<NewUser>();
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      New key
    </Button>
  );
  const showKey = (user: NewUser) => {
    setAdding(false);
    setCreated(user);
  };
  return (
    <Page title="Users" description="A key for each person or tool. Other machines need one." actions={add}>
      <Loaded query={query}>{(config) => <Users config={config} />}</Loaded>
      {adding && (
        <UserEditor
          models={listedModels(query.data?.backends ?? [])}
          onClose={() => setAdding(false)}
          onSaved={showKey}
        />
      )}
      {created && <NewKey user={created} onClose={() => setCreated(undefined)} />}
    </Page>
  );
}

function Users({ config }: { config: ConfigView }) {
  const [editingId, setEditingId] = useState<string>();
  const editing = config.users.find(({ id }) => id === editingId);
  const close = () => setEditingId(undefined);
  const open = ({ id, label, variable }: UserView) =>
    variable ? toast.warn(`${label} is set by ${variable}, and cannot be edited here.`) : setEditingId(id);
  const actions: Column<UserView> = {
    header: 'Actions',
    className: 'w-48',
    right: true,
    unlabelled: true,
    cell: (user) => <Actions user={user} onEdit={() => open(user)} />,
  };
  return (
    <>
      <Card flush>
        <Table
          label="Users"
          columns={[...COLUMNS, actions]}
          rows={config.users}
          rowKey={({ id }) => id}
          onOpen={open}
          empty={
            <Empty icon={KeyRound} title="No keys yet">
              Apps on this computer work without one. A key puts a name on requests, and can have its own models and
              budget.
            </Empty>
          }
        />
      </Card>
      <Notice title="Before you share a cloud key">
        When other people reach a cloud API through your key, you are their provider. The vendor holds you answerable
        for what they send, and most terms rule out reselling access unless you have agreed it with them. Give each
        person a key, so that you can see who used what. This is not legal advice.
      </Notice>
      {editing && <UserEditor user={editing} models={listedModels(config.backends)} onClose={close} onSaved={close} />}
    </>
  );
}

function Actions({ user, onEdit }: { user: UserView; onEdit(): void }) {
  const base_version = user.version;
  const toggle = useAction('config', (enabled: boolean) => api.patch(userPath(user.id), { enabled, base_version }));
  const remove = useAction('config', () => api.delete(withQuery(userPath(user.id), { base_version })));
  const askAndRemove = async () => {
    const body = 'Its key stops working at once and cannot be brought back. Its requests stay in Usage and Requests.';
    if (await confirm({ title: `Delete ${user.label}?`, body, action: 'Delete' })) remove.mutate();
  };
  return (
    <div className="flex items-center justify-end gap-1.5">
      <Link href={withQuery('/usage', { user: user.label })} className="link mr-1.5 text-xs">
        Usage
      </Link>
      <Switch
        aria-label={`Allow ${user.label}`}
        checked={toggle.isPending ? toggle.variables : user.enabled}
        onCheckedChange={(enabled) => toggle.isPending || toggle.mutate(enabled)}
        lock={user.variable}
      />
      <IconButton label={`Edit ${user.label}`} icon={Pencil} disabled={Boolean(user.variable)} onClick={onEdit} />
      <IconButton
        label={`Delete ${user.label}`}
        icon={Trash2}
        disabled={Boolean(user.variable)}
        onClick={askAndRemove}
      />
    </div>
  );
}
