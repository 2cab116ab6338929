import { Plus } from 'lucide-react';
import { useState } from 'react';
import { type Control, useController } from 'react-hook-form';
import type { DocumentView } from '../../../proxy-core/contract/conductor';
import { formatCount, UNKNOWN } from '../../../proxy-core/contract/format';
import {
  ABILITIES,
  freeId,
  type Package,
  type PackageReport,
  type PackageSettings,
  packageSchema,
  packagesSchema,
} from '../../../proxy-core/contract/plan';
import { useApi } from '../../api/queries';
import { EditorForm } from '../../forms/editor-frame';
import { ListField, NumberField, SwitchField, TextField } from '../../forms/fields';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Card } from '../../ui/card';
import { Field, Textarea } from '../../ui/field';
import { Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/table';
import { useDocument } from '../api';
import { useDocumentEditor } from '../document-editor';
import { FileProblems, WATCHING_FILES } from '../file-problems';
import { TwoLines } from '../two-lines';
import { Versions } from '../versions';
import { ItemDialog, withEntry } from './item-dialog';

type Row = Package & { id: string };

const NEW_PACKAGE: Row = { id: '', ...packageSchema.parse({}) };

export function Packages() {
  return <Loaded query={useDocument('packages')}>{(saved) => <PackagesForm saved={saved} />}</Loaded>;
}

function PackagesForm({ saved }: { saved: DocumentView<PackageSettings> }) {
  const { editor, notePrompt } = useDocumentEditor('packages', packagesSchema, saved);
  const { packages } = editor.values;
  const reports =
    useApi<{ data: PackageReport[] }>(['conductor', 'config'], '/v1/conductor/packages', WATCHING_FILES).data?.data ??
    [];
  const columns = useColumns(packages, reports);
  const [opened, setOpened] = useState<Row>();
  const change = (id: string, row?: Row) => {
    const { id: newId, ...one } = row ?? NEW_PACKAGE;
    editor.form.setValue('packages', withEntry(packages, id, row && [newId, one]));
  };
  const add = (
    <Button icon={Plus} onClick={() => setOpened(NEW_PACKAGE)}>
      New package
    </Button>
  );
  const rows = Object.entries(packages).map(([id, one]) => ({ id, ...one }));
  return (
    <>
      <FileProblems
        title="Some packages need mending"
        problems={reports.flatMap(({ id, problem }) => (problem ? { file: id, problem } : []))}
      />
      <EditorForm editor={editor} label="Packages">
        <Card
          flush
          title="Packages"
          description="Short guidance, added once to the end of a user’s message. Routing says which class gets which."
          actions={add}
        >
          <Table<Row> label="Packages" columns={columns} rows={rows} rowKey={({ id }) => id} onOpen={setOpened} />
        </Card>
        <Versions name="packages" document={saved} />
      </EditorForm>
      {notePrompt}
      {opened && (
        <ItemDialog
          title={opened.id || 'New package'}
          schema={packageSchema.extend({ id: freeId(packages, opened.id) })}
          item={opened}
          removable={opened.id !== ''}
          onChange={(row) => change(opened.id, row)}
          onClose={() => setOpened(undefined)}
        >
          {(control) => <PackageFields control={control} ids={Object.keys(packages)} />}
        </ItemDialog>
      )}
    </>
  );
}

function useColumns(packages: PackageSettings['packages'], reports: PackageReport[]): Column<Row>[] {
  const classes = Object.entries(useDocument('router').data?.value.classes ?? {});
  const usedBy = ({ id, general }: Row): string => {
    const listing = classes.filter(([, one]) => [...one.core, ...one.optional].includes(id)).map(([name]) => name);
    const standsIn = Object.keys(packages).filter((other) => packages[other]?.fallback === id);
    return general
      ? 'every class'
      : [...listing, ...standsIn.map((other) => `in place of ${other}`)].join(', ') || 'no class';
  };
  return [
    { header: 'Package', cell: ({ id, description }) => <TwoLines first={<code>{id}</code>} second={description} /> },
    {
      header: 'Used for',
      className: 'w-[34%]',
      cell: (row) =>
        row.enabled ? (
          <TwoLines
            first={usedBy(row)}
            second={row.requires_tools.length > 0 && `needs ${row.requires_tools.join(', ')}`}
          />
        ) : (
          <Badge>Off</Badge>
        ),
    },
    {
      header: 'Tokens',
      className: 'w-24',
      right: true,
      cell({ id }) {
        const tokens = reports.find((report) => report.id === id)?.tokens;
        return tokens ? `about ${formatCount(tokens)}` : UNKNOWN;
      },
    },
  ];
}

function PackageFields({ control, ids }: { control: Control<Row>; ids: string[] }) {
  const { field, fieldState } = useController({ control, name: 'text' });
  return (
    <>
      <TextField control={control} name="id" label="Id" />
      <TextField control={control} name="description" label="Description" hint="The package question reads this." />
      <Field label="Text" hint="{tandem_url} becomes the session’s address." error={fieldState.error?.message}>
        <Textarea rows={7} {...field} />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <TextField
          control={control}
          name="file"
          label="Or a file"
          hint="A .md or .txt file in the conductor’s folder."
        />
        <TextField control={control} name="library" label="Or a library skill" />
        <ListField
          control={control}
          name="requires_tools"
          label="Tools that it needs"
          placeholder="shell, write"
          suggestions={[...ABILITIES]}
        />
        <TextField control={control} name="fallback" label="Package to use without them" suggestions={ids} />
        <NumberField control={control} name="max_tokens" label="At most, in tokens" />
      </div>
      <SwitchField control={control} name="general" label="For every class" />
      <SwitchField control={control} name="enabled" label="Enabled" />
    </>
  );
}
