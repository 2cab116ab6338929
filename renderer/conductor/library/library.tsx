import { SearchX } from 'lucide-react';
import { useState } from 'react';
import type { DocumentView } from '../../../proxy-core/contract/conductor';
import {
  type LibrarySettings,
  type LibraryView,
  librarySchema,
  type Skill,
} from '../../../proxy-core/contract/library';
import { withQuery } from '../../api/client';
import { useApi } from '../../api/queries';
import { EditorForm } from '../../forms/editor-frame';
import { ListField } from '../../forms/fields';
import { Badge } from '../../ui/badge';
import { Card } from '../../ui/card';
import { Drawer } from '../../ui/dialog';
import { SearchInput } from '../../ui/field';
import { Section } from '../../ui/section';
import { Facts } from '../../ui/stat';
import { Empty, Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/table';
import { useDocument } from '../api';
import { useDocumentEditor } from '../document-editor';
import { FileProblems, WATCHING_FILES } from '../file-problems';
import { Versions } from '../versions';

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
  const document = useDocument('library');
  const searchBox = (
    <div className="w-56">
      <SearchInput label="Search as a model does" value={search} onChange={(event) => setSearch(event.target.value)} />
    </div>
  );
  return (
    <>
      <FileProblems title="These skills are skipped" problems={query.data?.problems ?? []} />
      <Card flush title="Skills" description="Short guides that a model can search and read." actions={searchBox}>
        <Loaded query={query}>
          {({ data }) =>
            data.length === 0 ? (
              <Empty icon={SearchX} title="No skill has these words" />
            ) : (
              <Table<Skill>
                label="Skills"
                columns={COLUMNS}
                rows={data}
                rowKey={({ name }) => name}
                onOpen={setOpened}
              />
            )
          }
        </Loaded>
      </Card>
      <Loaded query={document}>{(saved) => <Folders saved={saved} own={query.data?.folder} />}</Loaded>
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
      <pre className="mb-4 whitespace-pre-wrap rounded-lg border bg-sunken px-3 py-2 leading-5 [overflow-wrap:anywhere]">
        {skill.body}
      </pre>
      <Facts facts={facts} />
    </Drawer>
  );
}

function Folders({ saved, own }: { saved: DocumentView<LibrarySettings>; own: string | null | undefined }) {
  const { editor, notePrompt } = useDocumentEditor('library', librarySchema, saved);
  return (
    <>
      <EditorForm editor={editor} label="Your skills">
        <Section
          title="Your skills"
          description="Each is a folder with a SKILL.md that gives a name and a description."
        >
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
        <Versions name="library" document={saved} />
      </EditorForm>
      {notePrompt}
    </>
  );
}
