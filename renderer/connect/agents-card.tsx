import { useState } from 'react';
import type { ClientStatus, ConnectView } from '../../proxy-core/contract/connect';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Card } from '../ui/card';
import { CodeBlock } from '../ui/copy';
import { ChangeDialog } from './change-dialog';
import { ConnectDialog } from './connect-dialog';
import { connectCommand } from './snippets';
import { chosenModel } from './use-connect';

interface AgentsCardProps {
  view: ConnectView;
  /** The model that was picked on this screen, if one was. */
  picked: string | null;
}

export function AgentsCard({ view, picked }: AgentsCardProps) {
  if (!view.clients) {
    return (
      <Card
        title="Coding agents"
        description="Their files are on your machine, so run this there, with a key from Users."
      >
        <CodeBlock
          code={connectCommand(view.origin, chosenModel(view.models, picked)?.id ?? 'MODEL')}
          label="connect command"
        />
      </Card>
    );
  }
  return (
    <Card flush title="Coding agents" description="You see the change before it is written, and can undo it.">
      <ul>
        {view.clients.map((client) => (
          <AgentRow key={client.id} client={client} view={view} picked={picked} />
        ))}
      </ul>
    </Card>
  );
}

function AgentRow({ client, view, picked }: AgentsCardProps & { client: ClientStatus }) {
  const [dialog, setDialog] = useState<'connect' | 'undo'>();
  const model = chosenModel(view.models, picked ?? client.connection?.model);
  const close = () => setDialog(undefined);
  const { tone, state, detail } = summarise(client, view);
  return (
    <li aria-label={client.label} className="flex items-center gap-2 border-t px-4 py-2.5">
      <div className="mr-2 min-w-0 flex-1">
        <div className="flex h-5 items-center gap-2">
          <span className="font-medium">{client.label}</span>
          {state && <Badge tone={tone}>{state}</Badge>}
        </div>
        <p className="text-muted text-xs [overflow-wrap:anywhere]">{detail}</p>
      </div>
      {client.connection && (
        <Button size="sm" variant="ghost" onClick={() => setDialog('undo')}>
          Undo
        </Button>
      )}
      <Button size="sm" className="w-20" disabled={!model} onClick={() => setDialog('connect')}>
        {client.connection ? 'Update' : 'Connect'}
      </Button>
      {dialog === 'connect' && model && <ConnectDialog client={client} view={view} suggested={model} onClose={close} />}
      {dialog === 'undo' && (
        <ChangeDialog
          title={`Disconnect ${client.label}`}
          description="Each setting goes back to what it was, unless you have changed it since."
          path={`/v1/connect/${client.id}/undo`}
          action="Undo"
          done={`${client.label} is disconnected.`}
          onClose={close}
        />
      )}
    </li>
  );
}

function summarise({ connection, changed, problem, found, files, command }: ClientStatus, view: ConnectView) {
  if (problem) return { tone: 'bad', state: 'Unreadable', detail: problem } as const;
  if (!connection) return { tone: 'neutral', state: found ? null : 'No config yet', detail: files.join(', ') } as const;

  const outdated = (detail: string) => ({ tone: 'warn', state: 'Out of date', detail }) as const;
  if (connection.origin !== view.origin) return outdated(`It points at ${connection.origin}.`);
  if (view.key_needed && connection.keyless) return outdated('It needs a key now.');
  if (changed.length) return { tone: 'warn', state: 'Edited', detail: `Changed since: ${changed.join(', ')}` } as const;
  return { tone: 'good', state: 'Connected', detail: `Run ${command} to work with ${connection.model}.` } as const;
}
