import { X } from 'lucide-react';
import { type GuardInfo, type MonitorSettings, monitorSchema } from '../../../proxy-core/contract/conductor';
import { NumberField, SegmentedField } from '../../forms/fields';
import type { Editor } from '../../forms/use-editor';
import { Button } from '../../ui/button';
import { Card } from '../../ui/card';
import { Section } from '../../ui/section';
import { Segmented } from '../../ui/segmented';
import { Loaded } from '../../ui/states';
import { useOverview } from '../api';
import { DocumentForm } from '../documents/document-form';
import { GROUP_TITLES } from '../groups';
import { MODE_CHOICES, MODE_NAMES, withMode } from '../mode';
import { Texts } from './texts';

const LIMITS = [
  ['nudges', 'Nudges in a turn', 'After an empty answer.'],
  ['regenerates', 'Calls asked again in a turn', 'After a failed tool check.'],
  ['follow_ups', 'Second requests in a turn', 'Of every kind together.'],
  ['acts_per_request', 'Remedies in a turn', 'Closing, nudging and asking again count once each.'],
  ['acts_per_session_hour', 'Second requests in a session’s hour', 'Repairs are free, and never capped.'],
] as const;

export function Guards() {
  return (
    <Loaded query={useOverview()}>
      {({ guards }) => (
        <DocumentForm name="monitor" label="Guards" schema={monitorSchema}>
          {(editor) => <Fields guards={guards} editor={editor} />}
        </DocumentForm>
      )}
    </Loaded>
  );
}

function Fields({
  guards,
  editor: { control, form, values },
}: {
  guards: GuardInfo[];
  editor: Editor<MonitorSettings>;
}) {
  const demote = (backend: string, guard: string) => {
    const left = Object.entries(values.promoted).map(
      ([id, promoted]) => [id, promoted.filter((other) => id !== backend || other !== guard)] as const,
    );
    form.setValue('promoted', Object.fromEntries(left.filter(([, promoted]) => promoted.length > 0)));
  };
  return (
    <>
      <Card
        flush
        title="Guards"
        description="No guard goes above its backend’s mode, its group’s switch or the profile."
      >
        <ul>
          {guards.map(({ id, title, group, ships, needs_calibration }) => (
            <li key={id} aria-label={title} className="flex items-center gap-3 border-t px-4 py-2">
              <div className="min-w-0 flex-1">
                <p className="font-medium">{title}</p>
                <p className="text-muted text-xs">
                  {GROUP_TITLES[group]} ·{' '}
                  {needs_calibration ? 'acts only where Compare has promoted it' : `shipped as ${MODE_NAMES[ships]}`}
                </p>
                {Object.keys(values.promoted)
                  .filter((backend) => values.promoted[backend]?.includes(id))
                  .map((backend) => (
                    <Button
                      key={backend}
                      size="sm"
                      icon={X}
                      className="mt-1 mr-1"
                      title="Undo the promotion"
                      onClick={() => demote(backend, id)}
                    >
                      Promoted on {backend}
                    </Button>
                  ))}
              </div>
              <Segmented
                label={title}
                value={values.guards[id] ?? ships}
                onChange={(mode) => form.setValue('guards', withMode(values.guards, id, mode, ships))}
                options={MODE_CHOICES.map((choice) => ({
                  ...choice,
                  disabled: needs_calibration && choice.value === 'on',
                }))}
              />
            </li>
          ))}
        </ul>
      </Card>
      <Section
        title="Closing a loop"
        description="vLLM, SGLang and llama.cpp continue the message. Other backends must be asked again."
      >
        <SegmentedField
          inline
          control={control}
          name="ask_again"
          className="col-span-6"
          label="Ask again with thinking off"
          hint="The useful part of the reasoning goes along as a note. A promotion switches this on for its own backend."
          options={MODE_CHOICES.filter(({ value }) => value !== 'off')}
        />
      </Section>
      <Section title="Limits" description="At a limit the conductor gives up, and the client gets the answer as it is.">
        {LIMITS.map(([name, label, hint]) => (
          <NumberField
            key={name}
            control={control}
            name={`limits.${name}`}
            className="col-span-3"
            label={label}
            hint={hint}
          />
        ))}
      </Section>
      <Texts />
    </>
  );
}
