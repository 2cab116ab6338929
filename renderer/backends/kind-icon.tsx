import { Cloud, Cpu } from 'lucide-react';
import type { KindInfo } from '../../proxy-core/contract/kind';

export function KindIcon({ kind }: { kind: KindInfo }) {
  const Icon = kind.cloud ? Cloud : Cpu;
  return (
    <span className="grid size-9 shrink-0 place-items-center rounded-lg border bg-sunken text-muted">
      <Icon aria-hidden className="size-4" />
    </span>
  );
}
