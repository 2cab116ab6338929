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

export function ToastHost() {
  return (
    <section
      aria-label="Notifications"
      aria-live="polite"
      className="pointer-events-none fixed inset-x-0 top-4 z-50 grid justify-items-center gap-2"
    >
      {useToasts().map((shown) => (
        <div
          key={shown.text}
          className="pointer-events-auto flex max-w-lg animate-appear items-center gap-2.5 rounded-lg border border-line-strong bg-surface py-1.5 pr-1.5 pl-3.5 shadow-float"
        >
          <Dot tone={shown.tone} />
          <span className="min-w-0 [overflow-wrap:anywhere]">{shown.text}</span>
          <IconButton label="Dismiss" icon={X} onClick={() => dismiss(shown)} />
        </div>
      ))}
    </section>
  );
}
