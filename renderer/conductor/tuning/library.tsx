import { SearchX } from 'lucide-react';
import { useState } from 'react';
import {
  type LibrarySettings,
  type LibraryView,
  librarySchema,
  type Skill,
} from '../../../proxy-core/contract/library';
import { withQuery } from '../../api/client';
import { useApi } from '../../api/queries';
import { ListField } from '../../forms/fields';
import type { Editor } from '../../forms/use-editor';
import { Badge } from '../../ui/badge';
import { Card } from '../../ui/card';
import { CodeBlock } from '../../ui/copy';
import { Drawer } from '../../ui/dialog';
import { SearchInput } from '../../ui/field';
import { Section } from '../../ui/section';
import { Facts } from '../../ui/stat';
import { Empty, Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/table';
import { DocumentForm } from '../documents/document-form';
import { FileProblems, WATCHING_FILES } from '../documents/file-problems';

const COLUMNS: Column<Skill>[] = [
  { header: 'Skill', className: 'w-48', cell: ({ name }) => <span className="font-medium">{name}</span> },
  { header: 'What it is for', cell: ({ description }) => <span title={description}>{description}</span> },
  {
    header: 'Source',
    className: 'w-24',
    cell: ({ file }) => (file ? <Badge tone="accent">Yours</Badge> : <span className="text-muted">Shipped</span>),
  },
];

export function Library() {
  const [search, setSearch] = useState('');
  const [opened, setOpened] = useState<Skill>();
  const path = withQuery('/v1/conductor/library', { q: search });
  const query = useApi<LibraryView>(['conductor', 'config'], path, WATCHING_FILES);
  const searchBox = (
    <SearchInput
      className="w-56"
      label="Search as a model does"
      value={search}
      onChange={(event) => setSearch(event.target.value)}
    />
  );
  return (
    <>
      <FileProblems title="These skills are skipped" problems={query.data?.problems ?? []} />
      <Card flush title="Skills" description="Short guides that a model can search and read." actions={searchBox}>
        <Loaded query={query}>
          {({ data }) => (
            <Table<Skill>
              label="Skills"
              columns={COLUMNS}
              rows={data}
              rowKey={({ name }) => name}
              onOpen={setOpened}
              empty={<Empty icon={SearchX} title="No skill has these words" />}
            />
          )}
        </Loaded>
      </Card>
      <DocumentForm name="library" label="Your skills" schema={librarySchema}>
        {(editor) => <Folders editor={editor} own={query.data?.folder} />}
      </DocumentForm>
      {opened && <SkillDrawer skill={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}

function SkillDrawer({ skill, onClose }: { skill: Skill; onClose(): void }) {
  const facts: [string, string][] = [
    ['Classes', skill.classes.join(', ') || 'All'],
    ['File', skill.file ?? 'Shipped. A skill of yours with this name replaces it.'],
  ];
  return (
    <Drawer title={skill.name} description={skill.description} onClose={onClose}>
      <div className="mb-4">
        <CodeBlock code={skill.body} label="skill" />
      </div>
      <Facts facts={facts} />
    </Drawer>
  );
}

function Folders({ editor, own }: { editor: Editor<LibrarySettings>; own: string | null | undefined }) {
  return (
    <Section title="Your skills" description="Each is a folder with a SKILL.md that gives a name and a description.">
      {own && (
        <p className="col-span-6 [overflow-wrap:anywhere]">
          Put them in <code>{own}</code>.
        </p>
      )}
      <ListField
        control={editor.control}
        name="folders"
        className="col-span-6"
        label="More folders"
        placeholder="~/.claude/skills, then Enter"
        hint="Everyone who may use the models can read these skills."
      />
    </Section>
  );
}
