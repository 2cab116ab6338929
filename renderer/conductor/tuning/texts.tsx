import { plural } from '../../../proxy-core/contract/format';
import { JOURNAL_DAYS } from '../../../proxy-core/contract/ledger';
import { api } from '../../api/client';
import { useAction } from '../../api/queries';
import { Button } from '../../ui/button';
import { confirm } from '../../ui/confirm';
import { Field } from '../../ui/field';
import { Section } from '../../ui/section';
import { Switch } from '../../ui/switch';
import { toast } from '../../ui/toast';
import { documentPath, useDocument } from '../api';

export function Texts() {
  const saved = useDocument('settings').data;
  const keep = useAction('conductor', (keep_texts: boolean) =>
    api.put(documentPath('settings'), {
      value: { ...saved?.value, keep_texts },
      note: keep_texts ? 'Keep texts' : 'Keep no texts',
      base_version: saved?.version,
    }),
  );
  const erase = useAction('journal', async () => {
    const { erased } = await api.delete<{ erased: number }>('/v1/conductor/texts');
    toast.success(`Erased ${plural(erased, 'text')}`);
  });
  const askAndErase = async () => {
    const body = 'They cannot be brought back. The journal’s rows and your labels stay.';
    if (await confirm({ title: 'Erase every kept text?', body, action: 'Erase' })) erase.mutate();
  };
  return (
    <Section
      title="Texts"
      description="What the model wrote around a verdict, so that you can judge it. Changes apply at once."
    >
      <Field
        inline
        className="col-span-6"
        label="Keep texts"
        hint={`Short excerpts, with secrets masked, for ${JOURNAL_DAYS} days.`}
      >
        <Switch
          checked={keep.isPending ? keep.variables : (saved?.value.keep_texts ?? false)}
          onCheckedChange={(checked) => saved && keep.mutate(checked)}
        />
      </Field>
      <div className="col-span-6">
        <Button busy={erase.isPending} onClick={askAndErase}>
          Erase kept texts
        </Button>
      </div>
    </Section>
  );
}
