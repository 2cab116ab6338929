import clsx from 'clsx';
import type { FileChange } from '../../proxy-core/contract/connect';
import { Badge } from '../ui/badge';

const ACTIONS = { create: 'New file', edit: 'Backed up first', delete: 'Deleted, with a backup' };
const LINE_TINTS: Record<string, string> = { '+': 'bg-good-soft', '-': 'bg-bad-soft', '@': 'bg-sunken text-muted' };

export function FileDiff({ file }: { file: FileChange }) {
  const lines = file.diff.split('\n').map((text, position) => ({ text, position }));
  return (
    <figure className="overflow-hidden rounded-lg border">
      <figcaption className="flex items-center justify-between gap-3 border-b px-3 py-2">
        <code className="min-w-0 [overflow-wrap:anywhere]">{file.path}</code>
        <Badge>{ACTIONS[file.action]}</Badge>
      </figcaption>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: lets the keyboard scroll a long change */}
      <pre tabIndex={0} className="whitespace-pre-wrap leading-5 -outline-offset-2 [overflow-wrap:anywhere]">
        {lines.map(({ text, position }) => (
          <span key={position} className={clsx('block px-3', LINE_TINTS[text.charAt(0)])}>
            {text}
          </span>
        ))}
      </pre>
    </figure>
  );
}
