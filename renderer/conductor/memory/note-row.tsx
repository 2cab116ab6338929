import { Archive, Pencil, Trash2 } from 'lucide-react';
import { formatDate } from '../../../proxy-core/contract/format';
import { isWaiting, type Note } from '../../../proxy-core/contract/memory';
import { api } from '../../api/client';
import { useAction } from '../../api/queries';
import { Badge } from '../../ui/badge';
import { Button, IconButton } from '../../ui/button';
import { confirm } from '../../ui/confirm';
import { AUTHOR_NAMES, KIND_NAMES, notePath, whereOf } from './note-words';

interface NoteRowProps {
  owner: string;
  note: Note;
  replaced: Note | undefined;
  onEdit(): void;
}

export function NoteRow({ owner, note, replaced, onEdit }: NoteRowProps) {
  const path = notePath(owner, note);
  // With the revision, a person accepts only the words that they have read.
  const set = useAction('conductor', (status: Note['status']) =>
    api.patch(path, { status, base_revision: note.revision }),
  );
  const remove = useAction('conductor', () => api.delete(path));
  const confirmRemoval = async () => {
    const body = 'Its file is deleted, and cannot be brought back.';
    if (await confirm({ title: `Delete “${note.title}”?`, body, action: 'Delete' })) remove.mutate();
  };
  const { status } = note;
  const waits = isWaiting(note);
  const about = [KIND_NAMES[note.kind], whereOf(note), AUTHOR_NAMES[note.author], formatDate(note.updated_ms)];

  return (
    <li aria-label={note.title} className="flex items-start gap-3 border-t px-4 py-2.5">
      <div className="min-w-0 flex-1 [overflow-wrap:anywhere]">
        <p className="font-medium">
          <span className="mr-2">{note.title}</span>
          {status === 'provisional' && <Badge tone="warn">Provisional</Badge>}
        </p>
        <p className={waits ? 'whitespace-pre-wrap' : 'line-clamp-2'}>{note.body}</p>
        {status === 'provisional' && replaced && (
          <p className="mt-1 border-l-2 pl-2 text-muted">Would replace: {replaced.body}</p>
        )}
        {note.archive_reason && (
          <p className="mt-1 border-l-2 pl-2 text-muted">
            {status === 'accepted' && 'The model would archive this: '}
            {note.archive_reason}
          </p>
        )}
        <p className="mt-0.5 text-muted text-xs">{[...about, note.tags.join(', ')].filter(Boolean).join(' · ')}</p>
      </div>
      <div className="flex shrink-0 items-center gap-1">
        {(waits || status === 'archived') && (
          <Button size="sm" className="mr-1" busy={set.isPending} onClick={() => set.mutate('accepted')}>
            {{ provisional: 'Accept', accepted: 'Keep', archived: 'Restore and accept' }[status]}
          </Button>
        )}
        <IconButton label="Edit" icon={Pencil} onClick={onEdit} />
        {status === 'archived' ? (
          <IconButton label="Delete" icon={Trash2} onClick={confirmRemoval} />
        ) : (
          <IconButton label="Archive" icon={Archive} onClick={() => set.mutate('archived')} />
        )}
      </div>
    </li>
  );
}
