import { ArrowDown, ArrowRight, ArrowUp, Plus, Split, Trash2 } from 'lucide-react';
import { type Control, useController, useFieldArray } from 'react-hook-form';
import { z } from 'zod';
import { ruleSchema } from '../../proxy-core/contract/config';
import type { BackendView, ConfigView } from '../../proxy-core/contract/config-api';
import { nameOf } from '../../proxy-core/contract/format';
import { api } from '../api/client';
import { EditorForm } from '../forms/editor-frame';
import { SelectField, TextField } from '../forms/fields';
import { useEditor } from '../forms/use-editor';
import { Button, IconButton } from '../ui/button';
import { Card } from '../ui/card';
import { Options } from '../ui/field';
import { Empty } from '../ui/states';
import { Switch } from '../ui/switch';
import { toast } from '../ui/toast';

const schema = z.object({ rules: z.array(ruleSchema) });

export function RulesForm({ config }: { config: ConfigView }) {
  const editor = useEditor({
    schema,
    saved: { rules: config.rules.map(({ variable, ...rule }) => rule) },
    save: (_, { rules }) => api.put('/v1/config/rules', { rules, base_version: config.rules_version }),
    onSaved: () => toast.success('Saved'),
  });
  const { fields, append, remove, swap } = useFieldArray({ control: editor.control, name: 'rules', keyName: 'key' });
  // Rules from the environment always come first.
  const firstFree = config.rules.filter((rule) => rule.variable).length;
  const [firstBackend] = config.backends;
  const add = (
    <Button
      icon={Plus}
      disabled={!firstBackend}
      onClick={() => append({ pattern: '', backend: firstBackend?.id ?? '', enabled: true })}
    >
      Add rule
    </Button>
  );

  return (
    <EditorForm editor={editor} label="Routing rules">
      <Card flush title="Rules" description="In a pattern, * matches any characters, / included." actions={add}>
        {fields.length === 0 ? (
          <Empty icon={Split} title="No rules">
            {firstBackend
              ? 'Listed models route without one. Add a rule to send ids such as claude-* to a backend of your choice.'
              : 'A rule sends model ids to a backend, so add a backend first.'}
          </Empty>
        ) : (
          <ol>
            {fields.map(({ key }, index) => {
              const lock = config.rules[index]?.variable;
              return (
                <li key={key} aria-label={`Rule ${index + 1}`} className="flex items-start gap-2 border-t px-4 py-2.5">
                  <RuleFields control={editor.control} index={index} lock={lock} backends={config.backends} />
                  <div className="mt-0.5 flex">
                    <IconButton
                      label="Move up"
                      icon={ArrowUp}
                      disabled={index <= firstFree}
                      onClick={() => swap(index, index - 1)}
                    />
                    <IconButton
                      label="Move down"
                      icon={ArrowDown}
                      disabled={Boolean(lock) || index === fields.length - 1}
                      onClick={() => swap(index, index + 1)}
                    />
                    <IconButton
                      label="Remove rule"
                      icon={Trash2}
                      disabled={Boolean(lock)}
                      onClick={() => remove(index)}
                    />
                  </div>
                </li>
              );
            })}
          </ol>
        )}
      </Card>
    </EditorForm>
  );
}

interface RuleFieldsProps {
  control: Control<z.infer<typeof schema>>;
  index: number;
  lock: string | null | undefined;
  backends: BackendView[];
}

function RuleFields({ control, index, lock, backends }: RuleFieldsProps) {
  const { field: enabled } = useController({ control, name: `rules.${index}.enabled` });
  return (
    <>
      <span className="w-4 shrink-0 text-muted text-xs/8 tabular-nums">{index + 1}</span>
      <TextField
        control={control}
        name={`rules.${index}.pattern`}
        label="Pattern"
        unlabelled
        lock={lock}
        placeholder="claude-*"
        className="flex-3"
      />
      <ArrowRight aria-hidden className="mt-2.25 size-3.5 shrink-0 text-muted" />
      <SelectField
        control={control}
        name={`rules.${index}.backend`}
        label="Backend"
        unlabelled
        lock={lock}
        className="flex-2"
      >
        <Options of={Object.fromEntries(backends.map((backend) => [backend.id, nameOf(backend)]))} />
      </SelectField>
      <div className="flex h-8 items-center px-2">
        <Switch aria-label="Use this rule" checked={enabled.value} onCheckedChange={enabled.onChange} lock={lock} />
      </div>
    </>
  );
}
