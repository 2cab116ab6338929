import type { ReactNode } from 'react';
import { create } from 'zustand';
import { Button } from './button';
import { Dialog } from './dialog';

interface Question {
  title: string;
  body: ReactNode;
  /** The verb on the button, such as `Delete`. */
  action: string;
  danger?: boolean;
}

const useAsked = create<(Question & { resolve(agreed: boolean): void }) | null>(() => null);

/** Asks before something that cannot be undone. */
export function confirm(question: Question): Promise<boolean> {
  return new Promise((resolve) => useAsked.setState({ ...question, resolve }, true));
}

export function ConfirmHost() {
  const asked = useAsked();
  if (!asked) return null;
  const answer = (agreed: boolean) => () => {
    useAsked.setState(null, true);
    asked.resolve(agreed);
  };
  const footer = (
    <>
      <Button data-autofocus onClick={answer(false)}>
        Cancel
      </Button>
      <Button variant={asked.danger === false ? 'primary' : 'danger'} onClick={answer(true)}>
        {asked.action}
      </Button>
    </>
  );
  return (
    <Dialog role="alertdialog" title={asked.title} description={asked.body} onClose={answer(false)} footer={footer} />
  );
}
