import { useEffect } from 'react';
import { confirm } from '../ui/confirm';

/** The route of the form that holds unsaved changes. The form lives on in the routes below it. */
let unsavedAt: string | undefined;

addEventListener('beforeunload', (event) => {
  // The desktop app asks by itself.
  if (unsavedAt !== undefined && !window.tandem) event.preventDefault();
});

function setUnsavedAt(route: string | undefined): void {
  unsavedAt = route;
  void window.tandem?.setUnsaved(route !== undefined);
}

export function useUnsavedChanges(route: string, dirty: boolean): void {
  useEffect(() => {
    setUnsavedAt(dirty ? route : undefined);
    return () => setUnsavedAt(undefined);
  }, [route, dirty]);
}

/** Calls `go`, after asking if going to `destination` would lose what was typed; or `stay`, on a no. */
export async function leaveFor(destination: string, go: () => void, stay?: () => void): Promise<void> {
  const loses = unsavedAt !== undefined && !`${destination.replace(/\?.*/, '')}/`.startsWith(`${unsavedAt}/`);
  const question = {
    title: 'Leave without saving?',
    body: 'Your changes on this screen will be lost.',
    action: 'Leave',
  };
  if (!loses || (await confirm(question))) go();
  else stay?.();
}
