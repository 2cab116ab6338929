import { BACKEND_ROLE, type Roles, rolesSchema } from '../../../proxy-core/contract/laya';
import { useConfig } from '../../api/queries';
import { NumberField, SegmentedField, TextField } from '../../forms/fields';
import type { Editor } from '../../forms/use-editor';
import { Notice } from '../../ui/notice';
import { Section } from '../../ui/section';
import { useDocument } from '../api';
import { DocumentForm } from '../documents/document-form';
import { MODE_CHOICES } from '../mode';
import { AskLaya } from './ask-laya';

export function Deciders() {
  const saved = useDocument('roles').data?.value;
  return (
    <>
      {saved && (
        <>
          <Orphans roles={saved} />
          <AskLaya decider={saved.decider} />
        </>
      )}
      <DocumentForm name="roles" label="Roles" schema={rolesSchema}>
        {(editor) => <Fields editor={editor} />}
      </DocumentForm>
    </>
  );
}

/** Roles that name a backend which has since been deleted. */
function Orphans({ roles }: { roles: Roles }) {
  const backends = useConfig().data?.backends;
  const isGone = (role: string) =>
    BACKEND_ROLE.test(role) && backends?.every(({ id }) => !role.startsWith(`backend:${id}/`));
  return (['classifier', 'narrator'] as const)
    .filter((role) => isGone(roles[role]))
    .map((role) => (
      <Notice key={role} tone="warn" title={`The ${role} is not in use`}>
        There is no backend for <code>{roles[role]}</code>.
      </Notice>
    ));
}

function Fields({ editor: { control, values } }: { editor: Editor<Roles> }) {
  const models = useConfig().data?.backends.flatMap(({ id, model_rows }) =>
    model_rows.map((model) => `backend:${id}/${model.id}`),
  );
  const modelRole = { control, suggestions: models, className: 'col-span-3' };
  return (
    <>
      <Section title="Decider" description="Answers Laya’s closed questions: yes or no, one of several, or a rating.">
        <TextField
          control={control}
          name="decider"
          className="col-span-4"
          label="Model or service"
          placeholder="backend:<id>/<model>, or a URL"
          suggestions={models}
          hint="A backend’s model is charged to whoever asks. A service needs POST /v1/systemone."
        />
        {/^http/i.test(values.decider) && (
          <TextField
            control={control}
            name="decider_model"
            className="col-span-2"
            label="The service’s model"
            placeholder="Its default"
          />
        )}
        <SegmentedField
          control={control}
          name="first_stage.mode"
          className="col-span-2 col-start-1"
          label="Ask it for the class first"
          options={MODE_CHOICES}
        />
        <NumberField
          control={control}
          name="first_stage.accept"
          className="col-span-2"
          label="Accept from probability"
        />
        <NumberField
          control={control}
          name="first_stage.timeout_ms"
          whole
          className="col-span-2"
          label="Wait at most, in ms"
        />
      </Section>
      <Section
        title="Other roles"
        description="A small, quick model suits both. It reads parts of every user’s messages."
      >
        <TextField
          {...modelRole}
          name="classifier"
          label="Classifier"
          placeholder="The request’s own model"
          hint="Answers the router’s questions."
        />
        <TextField
          {...modelRole}
          name="narrator"
          label="Narrator"
          placeholder="Fixed wording"
          hint="Rewords the status lines."
        />
      </Section>
    </>
  );
}
