import { X } from 'lucide-react';
import { create } from 'zustand';
import { Dot } from './badge';
import { IconButton } from './button';
import type { Tone } from './tone';

interface Toast {
  tone: Tone;
  text: string;
}

const useToasts = create<Toast[]>(() => []);

const dismiss = (gone: Toast) => useToasts.setState((all) => all.filter((shown) => shown !== gone), true);

function show(tone: Tone, visibleMs: number) {
  return (text: string): void => {
    const added = { tone, text };
    useToasts.setState((all) => [...all.filter((shown) => shown.text !== text).slice(-2), added], true);
    setTimeout(dismiss, visibleMs, added);
  };
}

export const toast = { success: show('good', 3000), warn: show('warn', 12_000), error: show('bad', 12_000) };

/** In the sidebar’s corner, which holds no title, form or dialog button. */
export function ToastHost() {
  return (
    <section
      aria-label="Notifications"
      aria-live="polite"
      className="pointer-events-none fixed bottom-2 left-2 z-50 grid justify-items-start gap-2"
    >
      {useToasts().map((shown) => (
        <div
          key={shown.text}
          className="flex min-h-13 min-w-44 max-w-80 animate-appear items-center gap-2.5 rounded-lg border border-line-strong bg-surface py-2 pr-1 pl-2.5 shadow-float"
        >
          <Dot tone={shown.tone} />
          <span className="min-w-0 flex-1 [overflow-wrap:anywhere]">{shown.text}</span>
          <IconButton label="Dismiss" icon={X} onClick={() => dismiss(shown)} className="pointer-events-auto" />
        </div>
      ))}
    </section>
  );
}
