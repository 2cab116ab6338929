import { Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import {
  ASSIGNMENTS,
  findProfile,
  LOCKED_PROFILES,
  type Profile,
  type ProfileSettings,
  profilesSchema,
} from '../../../proxy-core/contract/conductor';
import { nameSchema } from '../../../proxy-core/contract/plan';
import { useConfig } from '../../api/queries';
import { askText } from '../../forms/ask-text';
import type { Editor } from '../../forms/use-editor';
import { Button } from '../../ui/button';
import { Card } from '../../ui/card';
import { Tabs } from '../../ui/tabs';
import { DocumentForm } from '../documents/document-form';
import { Assignments } from './assignments';
import { ProfileFields } from './profile-fields';

export function Profiles() {
  return (
    <DocumentForm name="profiles" label="Profiles" schema={profilesSchema}>
      {(editor) => <Fields editor={editor} />}
    </DocumentForm>
  );
}

function Fields({ editor: { form, values } }: { editor: Editor<ProfileSettings> }) {
  const backends = useConfig().data?.backends ?? [];
  const [wanted, setWanted] = useState('');

  const names = [...Object.keys(values.profiles), ...LOCKED_PROFILES.keys()];
  const name = names.includes(wanted) ? wanted : values.with_tools.default;
  const profile = findProfile(values.profiles, name);
  const locked = LOCKED_PROFILES.has(name);
  const used =
    ASSIGNMENTS.some((side) => Object.values(values[side]).includes(name)) ||
    backends.some(({ harness_profile }) => harness_profile === name);
  const { [name]: _, ...others } = values.profiles;
  const put = (key: string, changed: Profile) => form.setValue('profiles', { ...values.profiles, [key]: changed });
  const add = async () => {
    const added = await askText({
      title: 'New profile',
      label: 'Name',
      hint: `It starts as a copy of ${name}.`,
      action: 'Add',
      schema: nameSchema.refine((typed) => !names.includes(typed), 'That name is taken'),
    });
    if (!added || !profile) return;
    put(added, { ...profile, description: '' });
    setWanted(added);
  };

  const actions = (
    <>
      {!locked && !used && (
        <Button icon={Trash2} onClick={() => form.setValue('profiles', others)}>
          Delete
        </Button>
      )}
      <Button icon={Plus} onClick={add}>
        New profile
      </Button>
    </>
  );
  return (
    <>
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
    </>
  );
}
