import { Activity } from 'lucide-react';
import { Link } from 'wouter';
import { useConfig, useStatus } from '../api/queries';
import { buttonClass } from '../ui/button';
import { Empty } from '../ui/states';

/** What stands in for a screen until there has been a request, with the next step towards one. */
export function FirstRequest() {
  const baseUrl = useStatus().data?.base_url;
  const next =
    useConfig().data?.backends.length === 0
      ? { href: '/setup', label: 'Add a backend' }
      : { href: '/connect', label: 'Connect a client' };
  return (
    <Empty
      icon={Activity}
      title="No requests yet"
      action={
        <Link href={next.href} className={buttonClass({ variant: 'primary' })}>
          {next.label}
        </Link>
      }
    >
      Point a client at <code className="select-all text-ink">{baseUrl}</code>, and each request shows here with its
      tokens, cost and speed.
    </Empty>
  );
}
