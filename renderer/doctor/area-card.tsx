import { Link } from 'wouter';
import { AREAS, type Area, type Check } from '../../proxy-core/contract/doctor';
import { Badge } from '../ui/badge';
import { Card } from '../ui/card';

const LEVELS = { ok: ['good', 'OK'], warn: ['warn', 'Warning'], bad: ['bad', 'Problem'] } as const;
const SETTINGS = ['/settings', 'Settings'] as const;
const MENDED_ON: Record<Area, readonly [href: string, label: string]> = {
  port: SETTINGS,
  keychain: SETTINGS,
  data: SETTINGS,
  backends: ['/backends', 'Backends'],
  agents: ['/connect', 'Connect'],
};

export function AreaCard({ area, checks }: { area: Area; checks: Check[] }) {
  const [href, label] = MENDED_ON[area];
  const link = checks.some(({ level }) => level !== 'ok') && (
    <Link href={href} className="link">
      Open {label}
    </Link>
  );
  return (
    <Card flush title={AREAS[area]} actions={link}>
      <ul>
        {checks.map((check) => (
          <CheckRow key={check.subject + check.message} check={check} />
        ))}
      </ul>
    </Card>
  );
}

function CheckRow({ check }: { check: Check }) {
  const [tone, word] = LEVELS[check.level];
  return (
    <li className="flex gap-3 border-t px-4 py-2.5">
      <Badge tone={tone} className="w-16 justify-center">
        {word}
      </Badge>
      <div className="min-w-0 [overflow-wrap:anywhere]">
        <p>
          <span className="mr-2 font-medium">{check.subject}</span> <span className="text-muted">{check.message}</span>
        </p>
        {check.level !== 'ok' && <p className="mt-0.5">{check.fix}</p>}
      </div>
    </li>
  );
}
