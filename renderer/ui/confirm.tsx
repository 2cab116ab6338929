import type { ReactNode } from 'react';
import { ask } from './ask';
import { Button } from './button';
import { Dialog } from './dialog';

interface Question {
  title: string;
  body: ReactNode;
  /** The verb on the button, such as `Delete`. */
  action: string;
  danger?: boolean;
}

/** Asks before something that cannot be undone. */
export function confirm({ title, body, action, danger = true }: Question): Promise<boolean> {
  return ask((answer) => {
    const footer = (
      <>
        <Button data-autofocus onClick={() => answer(false)}>
          Cancel
        </Button>
        <Button variant={danger ? 'danger' : 'primary'} onClick={() => answer(true)}>
          {action}
        </Button>
      </>
    );
    return <Dialog role="alertdialog" title={title} description={body} onClose={() => answer(false)} footer={footer} />;
  });
}
