import { Children, type ReactNode } from 'react';
import { create } from 'zustand';

const useAsked = create<ReactNode[]>(() => []);

/** Shows a dialog over any screen, until it answers. */
export function ask<Answer>(dialog: (answer: (value: Answer) => void) => ReactNode): Promise<Answer> {
  return new Promise((resolve) => {
    const shown = dialog((value) => {
      useAsked.setState((all) => all.filter((other) => other !== shown), true);
      resolve(value);
    });
    useAsked.setState((all) => [...all, shown], true);
  });
}

export function AskHost() {
  return Children.toArray(useAsked());
}
