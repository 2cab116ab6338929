import { useState } from 'react';
import { type ClientStatus, type ConnectModel, connectRequestSchema } from '../../proxy-core/contract/connect';
import { Field, Input } from '../ui/field';
import { Switch } from '../ui/switch';
import { ChangeDialog } from './change-dialog';

interface ConnectDialogProps {
  client: ClientStatus;
  model: ConnectModel;
  keyNeeded: boolean;
  onClose(): void;
}

export function ConnectDialog({ client, model, keyNeeded, onClose }: ConnectDialogProps) {
  const { connection } = client;
  const typedEarlier = connection?.model === model.id ? connection.context_length : null;
  const [context, setContext] = useState(String(model.context_length ?? typedEarlier ?? ''));
  const [ownKey, setOwnKey] = useState(false);
  const keyIsSettled = keyNeeded || Boolean(connection?.key_id);

  const request = connectRequestSchema.safeParse({
    model: model.id,
    context_length: context.trim() ? Number(context.replace(/[,\s]/g, '')) : undefined,
    own_key: ownKey || keyIsSettled,
  });
  return (
    <ChangeDialog
      title={`Connect ${client.label}`}
      description={`It will use ${model.id}. Your other settings stay as they are.`}
      path={`/v1/connect/${client.id}`}
      request={request.data ?? null}
      action="Apply"
      done={`${client.label} is connected. Start it anew to pick up the change.`}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-6">
        <Field
          label="Context length"
          hint="In tokens. The agent compacts before it is full."
          error={request.error?.issues[0]?.message}
        >
          <Input inputMode="numeric" value={context} onChange={(event) => setContext(event.target.value)} />
        </Field>
        <Field
          inline
          label="A key of its own"
          hint={
            keyNeeded ? 'This proxy asks every client for a key.' : 'Lets you give it a budget or limit its models.'
          }
        >
          <Switch checked={ownKey || keyIsSettled} disabled={keyIsSettled} onCheckedChange={setOwnKey} />
        </Field>
      </div>
    </ChangeDialog>
  );
}
