import type { z } from 'zod';
import { monitorSchema, profilesSchema } from '../contract/conductor';
import { GUARDS } from './all-guards';
import { canBePromoted } from './compare';

// The contract does not know the guards, and a misspelt one would otherwise be ignored without a word.

function checkGuards(ids: readonly string[], path: string[], context: z.RefinementCtx): void {
  const unknown = ids.find((id) => !GUARDS.some((guard) => guard.id === id));
  if (unknown !== undefined) context.addIssue({ code: 'custom', path, message: `There is no guard "${unknown}"` });
}

export const monitorDocumentSchema = monitorSchema.superRefine(({ guards, promoted }, context) => {
  checkGuards(Object.keys(guards), ['guards'], context);
  for (const [backend, ids] of Object.entries(promoted))
    checkGuards(
      ids.filter((id) => !canBePromoted(id)),
      ['promoted', backend],
      context,
    );
});

export const profilesDocumentSchema = profilesSchema.superRefine(({ profiles }, context) => {
  for (const [name, { guards }] of Object.entries(profiles)) {
    checkGuards(Object.keys(guards), ['profiles', name, 'guards'], context);
  }
});
