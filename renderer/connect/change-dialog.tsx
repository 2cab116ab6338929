import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { ConnectChange } from '../../proxy-core/contract/connect';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Notice } from '../ui/notice';
import { Loaded } from '../ui/states';
import { toast } from '../ui/toast';
import { FileDiff } from './file-diff';

interface ChangeDialogProps {
  title: string;
  description: string;
  path: string;
  /** Null while the fields above the change are not valid. */
  request?: object | null;
  action: string;
  /** Announced once the change is written. */
  done: string;
  onClose(): void;
  children?: ReactNode;
}

/** Shows a dry run of `path`, and applies exactly what it showed. */
export function ChangeDialog({ path, request = {}, action, done, children, ...dialog }: ChangeDialogProps) {
  const preview = useQuery({
    queryKey: ['config', path, request],
    queryFn: () => api.post<ConnectChange>(path, { ...request, dry_run: true }),
    enabled: request !== null,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const apply = useAction('config', async () => {
    const { notes } = await api.post<ConnectChange>(path, { ...request, fingerprint: preview.data?.fingerprint });
    toast.success(done);
    for (const note of notes) if (!preview.data?.notes.includes(note)) toast.warn(note);
    dialog.onClose();
  });
  const isShown = preview.isSuccess && !preview.isPlaceholderData;

  const footer = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={!isShown} busy={apply.isPending}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog wide {...dialog} footer={footer} onSubmit={() => apply.mutate()}>
      <div className="grid grid-cols-1 gap-3">
        {children}
        {preview.error ? (
          <Notice tone="bad">{preview.error.message}</Notice>
        ) : (
          <Loaded query={preview}>{(change) => <Change change={change} />}</Loaded>
        )}
      </div>
    </Dialog>
  );
}

function Change({ change: { files, notes } }: { change: ConnectChange }) {
  return (
    <>
      {notes.length > 0 && <Notice>{notes.join(' ')}</Notice>}
      {files.map((file) => (
        <FileDiff key={file.path} file={file} />
      ))}
      {files.length === 0 && <Notice tone="good">No file needs to change.</Notice>}
    </>
  );
}
