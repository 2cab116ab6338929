import type { UserView } from '../../proxy-core/contract/config-api';
import { Button } from '../ui/button';
import { CodeBlock } from '../ui/copy';
import { Dialog } from '../ui/dialog';

export type NewUser = UserView & { key: string };

export function NewKey({ user, onClose }: { user: NewUser; onClose(): void }) {
  return (
    <Dialog
      role="alertdialog"
      title={`Key for ${user.label}`}
      description="Copy it now. Only its hash is stored, so it cannot be shown again."
      onClose={onClose}
      footer={
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      }
    >
      <CodeBlock code={user.key} label="key" />
    </Dialog>
  );
}
