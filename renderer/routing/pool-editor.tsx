import { z } from 'zod';
import { modelSettingsSchema } from '../../proxy-core/contract/config';
import type { ConfigView } from '../../proxy-core/contract/config-api';
import { changeModels } from '../api/model-changes';
import { EditorDialog } from '../forms/editor-frame';
import { ListField, TextField } from '../forms/fields';
import { useEditor } from '../forms/use-editor';
import { allModels, moveInto, type Pool } from './pools';

const poolIdSchema = modelSettingsSchema.shape.pool.unwrap().unwrap();

/** A new pool is one with no id and no members. */
export function PoolEditor({ config, pool, onClose }: { config: ConfigView; pool: Pool; onClose(): void }) {
  const free = allModels(config).filter(({ model }) => model.pool === null || model.pool === pool.id);
  const references = free.map(({ reference }) => reference);
  const member = z.string().refine((reference) => references.includes(reference), {
    error: ({ input }) => `"${input}" is not a known backend/model, or is in another pool`,
  });
  const editor = useEditor({
    schema: z.object({ id: poolIdSchema, members: z.array(member).min(1, 'Name at least one model') }),
    saved: { id: pool.id, members: pool.members.map(({ reference }) => reference) },
    save(_, { id, members }) {
      const staying = free.filter(({ reference }) => members.includes(reference));
      const leaving = pool.members.filter(({ reference }) => !members.includes(reference));
      return changeModels([...moveInto(id, staying), ...moveInto(null, leaving)]);
    },
    onSaved: onClose,
  });
  return (
    <EditorDialog editor={editor} title={pool.id ? `Edit ${pool.id}` : 'New pool'} onClose={onClose}>
      <TextField
        control={editor.control}
        name="id"
        label="Pool id"
        hint="What clients ask for. It may be the models’ own id."
      />
      <ListField
        control={editor.control}
        name="members"
        label="Members"
        placeholder="backend/model, then Enter"
        suggestions={references}
      />
    </EditorDialog>
  );
}
