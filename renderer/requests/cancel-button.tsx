import type { RunningRequest } from '../../proxy-core/contract/live';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';

export function CancelButton({ request }: { request: RunningRequest }) {
  const path = `/v1/usage/running/${encodeURIComponent(request.request_id)}`;
  const cancel = useAction(['running', 'usage'], () => api.delete(path));
  return (
    <Button
      size="sm"
      aria-label={`Cancel ${request.model ?? 'request'}`}
      busy={cancel.isPending}
      onClick={() => cancel.mutate()}
    >
      Cancel
    </Button>
  );
}
