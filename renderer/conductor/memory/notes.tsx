import { NotebookPen, Plus } from 'lucide-react';
import { useState } from 'react';
import { isWaiting, type Note, type NotesView, type OwnerView } from '../../../proxy-core/contract/memory';
import { useApi } from '../../api/queries';
import { Button } from '../../ui/button';
import { Card } from '../../ui/card';
import { SearchInput, Select } from '../../ui/field';
import { Segmented } from '../../ui/segmented';
import { Empty, Loaded } from '../../ui/states';
import { FileProblems, WATCHING_FILES } from '../documents/file-problems';
import { NoteEditor } from './note-editor';
import { NoteRow } from './note-row';
import { notesPath } from './note-words';

const SHELVES = [
  { value: 'active', label: 'In use' },
  { value: 'archived', label: 'Archived' },
] as const;
const PAGE = 20;

interface NotesProps {
  owner: string;
  owners: OwnerView[];
  onOwner(owner: string): void;
}

/** One user's notes, with those that wait for a person first. */
export function Notes({ owner, owners, onOwner }: NotesProps) {
  const query = useApi<NotesView>(['conductor', 'config'], notesPath(owner), WATCHING_FILES);
  const [shelf, setShelf] = useState<'active' | 'archived'>('active');
  const [search, setSearch] = useState('');
  const [most, setMost] = useState(PAGE);
  const [editing, setEditing] = useState<Note | 'new'>();
  const all = query.data?.data ?? [];
  const matches = (note: Note) =>
    (note.status === 'archived') === (shelf === 'archived') &&
    [note.title, note.body, note.project, ...note.tags].join('\n').toLowerCase().includes(search.trim().toLowerCase());
  const listed = all.filter(matches).sort((a, b) => Number(isWaiting(b)) - Number(isWaiting(a)));

  const actions = (
    <>
      <Select className="w-48" aria-label="Whose notes" value={owner} onChange={(event) => onOwner(event.target.value)}>
        {owners.map(({ id, label, waiting }) => (
          <option key={id} value={id}>
            {waiting > 0 ? `${label} (${waiting} to review)` : label}
          </option>
        ))}
      </Select>
      <Button icon={Plus} onClick={() => setEditing('new')}>
        New note
      </Button>
    </>
  );
  return (
    <>
      <FileProblems title="These files are skipped" problems={query.data?.problems ?? []} />
      <Card flush title="Notes" description="What models keep from one conversation to the next." actions={actions}>
        <Loaded query={query}>
          {() =>
            all.length === 0 ? (
              <Empty icon={NotebookPen} title="No notes yet">
                With the conductor on, a model notes what later conversations will need, and you review it here. You can
                also write a note, or put a Markdown file in the folder.
              </Empty>
            ) : (
              <>
                <div className="flex items-center justify-between gap-2 px-4 pt-1 pb-3">
                  <Segmented label="Which notes" options={SHELVES} value={shelf} onChange={setShelf} />
                  <SearchInput
                    className="w-56"
                    label="Search notes"
                    value={search}
                    onChange={(event) => setSearch(event.target.value)}
                  />
                </div>
                <ul aria-label="Notes">
                  {listed.slice(0, most).map((note) => (
                    <NoteRow
                      key={note.id}
                      owner={owner}
                      note={note}
                      replaced={all.find(({ id }) => id === note.replaces)}
                      onEdit={() => setEditing(note)}
                    />
                  ))}
                </ul>
                {listed.length === 0 && <p className="border-t px-4 py-6 text-center text-muted">No such notes.</p>}
                {listed.length > most && (
                  <div className="border-t p-2 text-center">
                    <Button variant="ghost" onClick={() => setMost(listed.length)}>
                      Show all {listed.length}
                    </Button>
                  </div>
                )}
              </>
            )
          }
        </Loaded>
        <p className="border-t px-4 py-2 text-muted text-xs [overflow-wrap:anywhere]">
          Kept in {query.data?.folder ?? '…'}
        </p>
      </Card>
      {editing && (
        <NoteEditor
          owner={owner}
          note={editing === 'new' ? undefined : (all.find(({ id }) => id === editing.id) ?? editing)}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}
