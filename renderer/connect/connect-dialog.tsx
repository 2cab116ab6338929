import { useState } from 'react';
import {
  type ClientStatus,
  type ConnectModel,
  type ConnectView,
  connectRequestSchema,
} from '../../proxy-core/contract/connect';
import { NumberInput } from '../forms/number-input';
import { Field } from '../ui/field';
import { Switch } from '../ui/switch';
import { ChangeDialog } from './change-dialog';
import { ModelSelect } from './model-select';
import { chosenModel } from './use-connect';

interface ConnectDialogProps {
  client: ClientStatus;
  view: ConnectView;
  suggested: ConnectModel;
  onClose(): void;
}

export function ConnectDialog({ client, view, suggested, onClose }: ConnectDialogProps) {
  const { connection } = client;
  const contextOf = ({ id, context_length }: ConnectModel) =>
    context_length ?? (connection?.model === id ? connection.context_length : null);
  const [model, setModel] = useState(suggested);
  const [context, setContext] = useState(contextOf(suggested));
  const choose = (id: string) => {
    const chosen = chosenModel(view.models, id) ?? model;
    setModel(chosen);
    setContext(contextOf(chosen));
  };
  const [ownKey, setOwnKey] = useState(false);
  const keyIsSettled = view.key_needed || Boolean(connection?.key_id);

  const request = connectRequestSchema.safeParse({
    model: model.id,
    context_length: context ?? undefined,
    own_key: ownKey || keyIsSettled,
  });
  return (
    <ChangeDialog
      title={`Connect ${client.label}`}
      description="Your other settings stay as they are."
      path={`/v1/connect/${client.id}`}
      request={request.data ?? null}
      action="Apply"
      done={`${client.label} is connected. Start it anew to pick up the change.`}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-3">
        <Field label="Model">
          <ModelSelect models={view.models} value={model.id} onChange={choose} />
        </Field>
        <Field
          label="Context length"
          hint="In tokens. The agent compacts before it is full."
          error={request.error?.issues[0]?.message}
        >
          <NumberInput whole placeholder="Unknown" value={context} onChange={setContext} />
        </Field>
        <Field
          inline
          className="col-span-full"
          label="A key of its own"
          hint={
            view.key_needed
              ? 'This proxy asks every client for a key.'
              : 'Lets you give it a budget or limit its models.'
          }
        >
          <Switch checked={ownKey || keyIsSettled} disabled={keyIsSettled} onCheckedChange={setOwnKey} />
        </Field>
      </div>
    </ChangeDialog>
  );
}
