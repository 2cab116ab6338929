import { zodResolver } from '@hookform/resolvers/zod';
import { useEffect, useState } from 'react';
import { type DefaultValues, type FieldValues, type Path, type Resolver, useForm } from 'react-hook-form';
import type { z } from 'zod';
import { ApiError } from '../../proxy-core/contract/api-error';
import { isConflict } from '../api/client';
import { refresh } from '../api/queries';
import { compareEdits, pick } from './merge';
import { plainMessage } from './messages';

interface EditorOptions<Values extends FieldValues, Result> {
  schema: z.ZodType<Values, FieldValues>;
  /** What the server holds now, or the blank form. */
  saved: Values;
  /** Asked before a valid form is saved. */
  mayProceed?(values: Values): boolean | Promise<boolean>;
  /** `changes` holds only the edited fields, so that a save leaves other editors' fields alone. */
  save(changes: Partial<Values>, values: Values): Promise<Result>;
  onSaved?(result: Result): void;
}

const STALE = 'This was changed elsewhere a moment ago, so nothing was saved. What you typed is kept: save again.';

/**
 * A form over a part of the configuration that others may edit too. Untouched fields follow the server. A field
 * changed on both sides clashes, and nothing is saved until the person typing has chosen whose value stays.
 */
export function useEditor<Values extends FieldValues, Result>(options: EditorOptions<Values, Result>) {
  const { schema, saved, mayProceed, save, onSaved } = options;
  const form = useForm<Values>({
    defaultValues: saved as DefaultValues<Values>,
    resolver: zodResolver(schema, { error: plainMessage }) as Resolver<Values>,
  });
  const [base, setBase] = useState(saved);
  const values = form.watch();
  const { isSubmitting: saving, errors } = form.formState;
  const { edited, clashing, incoming } = compareEdits(base, values, saved);

  const acknowledge = (names: (keyof Values)[]) => setBase((known) => ({ ...known, ...pick(saved, names) }));
  const takeSaved = (names: (keyof Values & string)[]) => {
    for (const name of names) form.setValue(name as Path<Values>, saved[name]);
    acknowledge(names);
  };

  useEffect(() => {
    if (incoming.length > 0) takeSaved(incoming);
  });

  const showFailure = (error: Error) => {
    const field = error instanceof ApiError ? error.field : undefined;
    const onForm = field !== undefined && field.replace(/\..*/, '') in base;
    if (onForm) return form.setError(field as Path<Values>, { message: error.message }, { shouldFocus: true });
    form.setError('root', { message: isConflict(error) ? STALE : error.message });
  };

  const saveEdits = form.handleSubmit(async (valid) => {
    if (mayProceed && !(await mayProceed(valid))) return;
    const submitted = structuredClone(form.getValues());
    try {
      const result = await save(pick(valid, edited) as Partial<Values>, valid);
      await refresh('config');
      setBase(submitted);
      onSaved?.(result);
    } catch (error) {
      await refresh('config');
      showFailure(error as Error);
    }
  });

  return {
    form,
    control: form.control,
    values,
    saving,
    dirty: edited.length > 0,
    error: errors.root?.message,
    clashes: saving ? [] : clashing.map((name) => ({ name, theirs: saved[name] as unknown })),
    submit(event: { preventDefault(): void }) {
      event.preventDefault();
      if (clashing.length === 0 && !saving) void saveEdits();
    },
    keepMine() {
      acknowledge(clashing);
      void saveEdits();
    },
    takeTheirs() {
      takeSaved(clashing);
      form.clearErrors();
    },
    discard() {
      form.reset(saved);
      setBase(saved);
    },
  };
}

export type Editor<Values extends FieldValues> = ReturnType<typeof useEditor<Values, unknown>>;

/** The part of an editor that does not depend on its fields. */
export type EditorState = Omit<Editor<FieldValues>, 'form' | 'control' | 'values'>;
