import { type ReactNode, useState } from 'react';
import { settingsSchema } from '../../proxy-core/contract/config';
import type { ConfigView } from '../../proxy-core/contract/config-api';
import { api } from '../api/client';
import { useStatus } from '../api/queries';
import { EditorForm } from '../forms/editor-frame';
import { NumberField, TextField } from '../forms/fields';
import { pick } from '../forms/merge';
import { useEditor } from '../forms/use-editor';
import { confirm } from '../ui/confirm';
import { Notice } from '../ui/notice';
import { Section } from '../ui/section';
import { toast } from '../ui/toast';

const LOOPBACK = /^(127\.|localhost$|::1$)/;

/** `children` are the sections that follow, which stand inside the form so that its save bar comes last. */
export function ServerForm({ settings, children }: { settings: ConfigView['settings']; children: ReactNode }) {
  const [newPort, setNewPort] = useState<number>();
  const { data: status, isError: unreachable } = useStatus();
  const editor = useEditor({
    schema: settingsSchema,
    saved: pick(settings, settingsSchema.keyof().options),
    mayProceed: ({ retention_days: days }) =>
      days >= settings.retention_days ||
      confirm({
        title: `Keep requests for only ${days} days?`,
        body: 'Older requests are deleted for good. Their totals stay in Usage.',
        action: 'Shorten',
      }),
    async save(changes) {
      await api.patch('/v1/config/settings', { ...changes, base_version: settings.version });
      setNewPort(changes.port);
    },
    onSaved: () => toast.success('Saved'),
  });
  const { control, values } = editor;
  const bind = <Name extends keyof typeof values>(name: Name) => ({ control, name, lock: settings.locks[name] });

  if (newPort && !window.tandem && (unreachable || status?.port === newPort)) return <Moved port={newPort} />;
  return (
    <EditorForm editor={editor} label="Settings">
      <Section title="Address" description={`Clients use ${status?.base_url ?? '…'}. A change applies at once.`}>
        <TextField
          {...bind('host')}
          className="col-span-4"
          label="Listen on"
          suggestions={['127.0.0.1', '0.0.0.0']}
          hint={
            LOOPBACK.test(values.host)
              ? 'This computer only. Use 0.0.0.0 to let other machines in.'
              : 'Other machines can connect. Give each a key under Users.'
          }
        />
        <NumberField {...bind('port')} className="col-span-2" label="Port" />
      </Section>
      <Section title="History" description="Prompts and answers are not kept in the ledger.">
        <NumberField
          {...bind('retention_days')}
          whole
          className="col-span-4"
          label="Days to keep each request"
          hint="Totals and budgets outlive the requests behind them."
        />
      </Section>
      {children}
    </EditorForm>
  );
}

/** In a browser the page itself came from the old port. */
function Moved({ port }: { port: number }) {
  const address = new URL(location.href);
  address.port = String(port);
  return (
    <Notice tone="accent" title="The dashboard has moved with the port">
      Continue at{' '}
      <a href={address.href} className="link">
        {address.host}
      </a>
      .
    </Notice>
  );
}
