import { Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import {
  ASSIGNMENTS,
  type DocumentView,
  findProfile,
  LOCKED_PROFILES,
  type Profile,
  type ProfileSettings,
  profilesSchema,
} from '../../proxy-core/contract/conductor';
import { nameSchema } from '../../proxy-core/contract/plan';
import { useConfig } from '../api/queries';
import { EditorForm } from '../forms/editor-frame';
import { Button } from '../ui/button';
import { Card } from '../ui/card';
import { Dialog } from '../ui/dialog';
import { Field, Input } from '../ui/field';
import { Loaded } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { useDocument } from './api';
import { Assignments } from './assignments';
import { useDocumentEditor } from './document-editor';
import { ProfileFields } from './profile-fields';
import { Versions } from './versions';

export function Profiles() {
  return <Loaded query={useDocument('profiles')}>{(saved) => <ProfilesForm saved={saved} />}</Loaded>;
}

function ProfilesForm({ saved }: { saved: DocumentView<ProfileSettings> }) {
  const { editor, notePrompt } = useDocumentEditor('profiles', profilesSchema, saved);
  const { form, values } = editor;
  const backends = useConfig().data?.backends ?? [];
  const [wanted, setWanted] = useState('');
  const [naming, setNaming] = useState(false);

  const names = [...Object.keys(values.profiles), ...LOCKED_PROFILES.keys()];
  const name = names.includes(wanted) ? wanted : values.with_tools.default;
  const profile = findProfile(values.profiles, name);
  const locked = LOCKED_PROFILES.has(name);
  const used =
    ASSIGNMENTS.some((side) => Object.values(values[side]).includes(name)) ||
    backends.some(({ harness_profile }) => harness_profile === name);
  const { [name]: _, ...others } = values.profiles;
  const put = (key: string, changed: Profile) => form.setValue('profiles', { ...values.profiles, [key]: changed });

  const actions = (
    <>
      {!locked && !used && (
        <Button icon={Trash2} onClick={() => form.setValue('profiles', others)}>
          Delete
        </Button>
      )}
      <Button icon={Plus} onClick={() => setNaming(true)}>
        New profile
      </Button>
    </>
  );
  return (
    <>
      <EditorForm editor={editor} label="Profiles">
        <Card
          title="Profiles"
          description="A profile can only lower what the backend and the model allow."
          actions={actions}
        >
          <Tabs
            label="Profile"
            value={name}
            onChange={setWanted}
            options={names.map((value) => ({ value, label: value }))}
          >
            {profile && <ProfileFields profile={profile} locked={locked} onChange={(changed) => put(name, changed)} />}
          </Tabs>
        </Card>
        <Assignments settings={values} names={names} onChange={(side, assigned) => form.setValue(side, assigned)} />
        <Versions name="profiles" document={saved} />
      </EditorForm>
      {notePrompt}
      {naming && profile && (
        <NameDialog
          source={name}
          taken={names}
          onClose={() => setNaming(false)}
          onNamed={(added) => {
            put(added, { ...profile, description: '' });
            setWanted(added);
          }}
        />
      )}
    </>
  );
}

interface NameDialogProps {
  source: string;
  taken: string[];
  onNamed(name: string): void;
  onClose(): void;
}

function NameDialog({ source, taken, onNamed, onClose }: NameDialogProps) {
  const [name, setName] = useState('');
  const [error, setError] = useState<string>();
  const submit = (event: { preventDefault(): void }) => {
    event.preventDefault();
    const refusal = taken.includes(name) ? 'That name is taken' : nameSchema.safeParse(name).error?.issues[0]?.message;
    if (refusal) return setError(refusal);
    onNamed(name);
    onClose();
  };
  const footer = (
    <Button type="submit" variant="primary">
      Add
    </Button>
  );
  return (
    <Dialog
      title="New profile"
      description={`It starts as a copy of ${source}.`}
      onClose={onClose}
      onSubmit={submit}
      footer={footer}
    >
      <Field label="Name" error={error}>
        <Input value={name} onChange={(event) => setName(event.target.value.trim())} />
      </Field>
    </Dialog>
  );
}
