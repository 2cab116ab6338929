import { z } from 'zod';
import { budgetSchema } from '../../proxy-core/contract/config';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { EditorDialog } from '../forms/editor-frame';
import { NumberField, SegmentedField } from '../forms/fields';
import { useEditor } from '../forms/use-editor';
import { Button } from '../ui/button';
import { confirm } from '../ui/confirm';
import type { Holder } from './holders';

/** The amount starts blank, which the budget's own schema then refuses. */
const schema = budgetSchema.extend({ usd: z.number().nullable().pipe(budgetSchema.shape.usd) });

const PERIODS = [
  { value: 'day', label: 'Daily' },
  { value: 'month', label: 'Monthly' },
];

export function BudgetEditor({ holder, onClose }: { holder: Holder; onClose(): void }) {
  const save = (budget: z.input<typeof schema> | null) =>
    api.patch(holder.path, { budget, base_version: holder.version });
  const editor = useEditor<z.input<typeof schema>, unknown>({
    schema,
    saved: holder.budget ?? { usd: null, period: 'month' },
    save: (_, budget) => save(budget),
    onSaved: onClose,
  });
  const remove = useAction('config', () => save(null).then(onClose));
  const askAndRemove = async () => {
    const body = `${holder.label} can then spend without a limit.`;
    if (await confirm({ title: 'Remove this budget?', body, action: 'Remove' })) remove.mutate();
  };
  const aside = holder.budget && (
    <Button variant="ghost" busy={remove.isPending} onClick={askAndRemove}>
      Remove budget
    </Button>
  );
  return (
    <EditorDialog
      editor={editor}
      title={`Budget for ${holder.label}`}
      description="What it has already spent in this period counts."
      aside={aside}
      onClose={onClose}
    >
      <div className="grid grid-cols-[1fr_auto] gap-3">
        <NumberField control={editor.control} name="usd" label="Amount in USD" />
        <SegmentedField control={editor.control} name="period" label="Period" options={PERIODS} />
      </div>
    </EditorDialog>
  );
}
