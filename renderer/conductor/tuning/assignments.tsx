import { ASSIGNMENTS, type ProfileSettings } from '../../../proxy-core/contract/conductor';
import { Card } from '../../ui/card';
import { Options, Select } from '../../ui/field';
import { type Column, Table } from '../../ui/table';

type Side = (typeof ASSIGNMENTS)[number];

const SIDES: Record<Side, string> = { with_tools: 'When it offers tools', without_tools: 'Without tools' };
const CLIENTS = [
  'opencode',
  'codex',
  'claude-code',
  'qwen-code',
  'pi',
  'hermes',
  'open-webui',
  'dashboard',
  'openai-sdk',
  'anthropic-sdk',
  'curl',
];

interface AssignmentsProps {
  settings: ProfileSettings;
  names: string[];
  onChange(side: Side, assigned: ProfileSettings[Side]): void;
}

/** Which client gets which profile. */
export function Assignments({ settings, names, onChange }: AssignmentsProps) {
  const clients = [...new Set(['default', ...CLIENTS, ...ASSIGNMENTS.flatMap((side) => Object.keys(settings[side]))])];
  const choice = (side: Side): Column<string> => ({
    header: SIDES[side],
    cell(client) {
      const { [client]: chosen = '', ...others } = settings[side];
      const choose = (name: string) =>
        onChange(side, { default: settings[side].default, ...others, ...(name && { [client]: name }) });
      return (
        <Select
          aria-label={`${client}: ${SIDES[side]}`}
          value={chosen}
          onChange={(event) => choose(event.target.value)}
        >
          {client !== 'default' && <option value="">Default ({settings[side].default})</option>}
          <Options of={names} />
        </Select>
      );
    },
  });
  const columns = [
    {
      header: 'Client',
      cell: (client: string) => (client === 'default' ? <b className="font-medium">Default</b> : client),
    },
    ...ASSIGNMENTS.map(choice),
  ];
  return (
    <Card
      flush
      title="Clients"
      description="An X-Tandem-Profile header comes first, then the backend’s own profile, then this table."
    >
      <Table label="Clients" columns={columns} rows={clients} rowKey={(client) => client} />
    </Card>
  );
}
