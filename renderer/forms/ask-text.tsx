import { useState } from 'react';
import type { z } from 'zod';
import { ask } from '../ui/ask';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Field, Input } from '../ui/field';
import { plainMessage } from './messages';

interface TextQuestion {
  title: string;
  label: string;
  hint: string;
  action: string;
  schema: z.ZodType<string>;
}

/** Asks for one line of text. Null when it is cancelled. */
export function askText(question: TextQuestion): Promise<string | null> {
  return ask((answer) => <TextDialog {...question} onAnswer={answer} />);
}

function TextDialog({
  title,
  label,
  hint,
  action,
  schema,
  onAnswer,
}: TextQuestion & { onAnswer(text: string | null): void }) {
  const [text, setText] = useState('');
  const [error, setError] = useState<string>();
  const submit = () => {
    const checked = schema.safeParse(text.trim(), { error: plainMessage });
    if (checked.success) onAnswer(checked.data);
    else setError(checked.error.issues[0]?.message);
  };
  const footer = (
    <>
      <Button onClick={() => onAnswer(null)}>Cancel</Button>
      <Button type="submit" variant="primary">
        {action}
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={() => onAnswer(null)} onSubmit={submit} footer={footer}>
      <Field label={label} hint={hint} error={error}>
        <Input value={text} onChange={(event) => setText(event.target.value)} />
      </Field>
    </Dialog>
  );
}
