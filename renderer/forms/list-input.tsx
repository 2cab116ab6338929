import { X } from 'lucide-react';
import { type KeyboardEvent, type Ref, useState } from 'react';
import { Input, useFieldControl } from '../ui/field';

interface ListInputProps {
  value: string[];
  onChange(value: string[]): void;
  placeholder?: string | undefined;
  suggestions?: string[] | undefined;
  ref?: Ref<HTMLInputElement>;
}

const entriesOf = (text: string): string[] => text.split(',').flatMap((entry) => entry.trim() || []);

/** An ordered list of names. What is still being typed already counts, so a save never drops it. */
export function ListInput({ value, onChange, ...props }: ListInputProps) {
  const { disabled } = useFieldControl();
  const [typing, setTyping] = useState({ text: '', after: value });
  const join = (settled: string[], text: string) => [...new Set([...settled, ...entriesOf(text)])];
  const inStep = join(typing.after, typing.text).join() === value.join();
  const { text, after: settled } = inStep ? typing : { text: '', after: value };

  const change = (after: string[], typed: string) => {
    setTyping({ text: typed, after });
    onChange(join(after, typed));
  };
  const settleOnEnter = (event: KeyboardEvent) => {
    if (text === '' || (event.key !== 'Enter' && event.key !== ',')) return;
    event.preventDefault();
    change(value, '');
  };

  return (
    <>
      <Input
        {...props}
        value={text}
        onChange={(event) => change(settled, event.target.value)}
        onKeyDown={settleOnEnter}
      />
      <ol className="mt-1.5 flex max-h-32 flex-wrap gap-1 overflow-y-auto empty:hidden">
        {settled.map((entry) => (
          <li key={entry} className="flex h-6 min-w-0 items-center rounded-md bg-hover pl-2 text-xs">
            <span className="truncate">{entry}</span>
            <button
              type="button"
              aria-label={`Remove ${entry}`}
              disabled={disabled}
              onClick={() =>
                change(
                  settled.filter((other) => other !== entry),
                  text,
                )
              }
              className="grid size-6 shrink-0 cursor-pointer place-items-center rounded-md text-muted -outline-offset-2 hover:text-ink disabled:invisible disabled:w-2"
            >
              <X aria-hidden className="size-3" />
            </button>
          </li>
        ))}
      </ol>
    </>
  );
}
