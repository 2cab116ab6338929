import type { Control } from 'react-hook-form';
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
import { ListField, NumberField, SwitchField, TextareaField, TextField } from '../../forms/fields';
import type { Editor } from '../../forms/use-editor';
import { Badge } from '../../ui/badge';
import type { Column } from '../../ui/table';
import { TwoLines } from '../../ui/two-lines';
import { useDocument } from '../api';
import { DocumentForm } from '../documents/document-form';
import { byId, Entries, withIds } from '../documents/entries';
import { FileProblems, WATCHING_FILES } from '../documents/file-problems';

type Row = Package & { id: string };

const NEW_PACKAGE: Row = { id: '', ...packageSchema.parse({}) };

export function Packages() {
  return (
    <DocumentForm name="packages" label="Packages" schema={packagesSchema}>
      {(editor) => <PackageList editor={editor} />}
    </DocumentForm>
  );
}

function PackageList({ editor: { form, values } }: { editor: Editor<PackageSettings> }) {
  const { packages } = values;
  const query = useApi<{ data: PackageReport[] }>(['conductor', 'config'], '/v1/conductor/packages', WATCHING_FILES);
  const reports = query.data?.data ?? [];
  const columns = useColumns(packages, reports);
  return (
    <>
      <FileProblems
        title="Some packages need mending"
        problems={reports.flatMap(({ id, problem }) => (problem ? { file: id, problem } : []))}
      />
      <Entries<Row>
        title="Packages"
        description="Short guidance that a class adds, once, to the end of a user’s message."
        noun="package"
        columns={columns}
        entries={withIds(packages)}
        onChange={(rows) => form.setValue('packages', byId(rows))}
        blank={NEW_PACKAGE}
        schemaFor={({ id }) => packageSchema.extend({ id: freeId(packages, id) })}
      >
        {({ control }) => <PackageFields control={control} ids={Object.keys(packages)} />}
      </Entries>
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
  return (
    <>
      <TextField control={control} name="id" label="Id" />
      <TextField control={control} name="description" label="Description" hint="The package question reads this." />
      <TextareaField
        control={control}
        name="text"
        rows={7}
        label="Text"
        hint="{tandem_url} becomes the session’s address."
      />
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
        <NumberField control={control} name="max_tokens" whole label="At most, in tokens" />
      </div>
      <SwitchField control={control} name="general" label="For every class" />
      <SwitchField control={control} name="enabled" label="Enabled" />
    </>
  );
}
