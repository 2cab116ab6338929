import type { z } from 'zod';
import {
  type DocumentName,
  type DocumentValues,
  journalSettingsSchema,
  monitorSchema,
  profilesSchema,
} from '../contract/conductor';
import { rolesSchema } from '../contract/laya';
import { librarySchema } from '../contract/library';
import { memorySchema } from '../contract/memory';
import { GUARDS } from './all-guards';
import { canBePromoted } from './compare';
import { VersionedDocument } from './files/document';
import { packagesDocumentSchema, routerDocumentSchema, shapesDocumentSchema } from './plan/shipped-documents';

// The contract does not know the guards, and a misspelt one would otherwise be ignored without a word.

function checkGuards(ids: readonly string[], path: string[], context: z.RefinementCtx): void {
  const unknown = ids.find((id) => !GUARDS.some((guard) => guard.id === id));
  if (unknown !== undefined) context.addIssue({ code: 'custom', path, message: `There is no guard "${unknown}"` });
}

const monitorDocumentSchema = monitorSchema.superRefine(({ guards, promoted }, context) => {
  checkGuards(Object.keys(guards), ['guards'], context);
  for (const [backend, ids] of Object.entries(promoted))
    checkGuards(
      ids.filter((id) => !canBePromoted(id)),
      ['promoted', backend],
      context,
    );
});

const profilesDocumentSchema = profilesSchema.superRefine(({ profiles }, context) => {
  for (const [name, { guards }] of Object.entries(profiles)) {
    checkGuards(Object.keys(guards), ['profiles', name, 'guards'], context);
  }
});

export type Documents = { [Name in DocumentName]: VersionedDocument<DocumentValues[Name]> };

export function openDocuments(folder: string | null): Documents {
  return {
    monitor: new VersionedDocument(folder, 'monitor', monitorDocumentSchema),
    profiles: new VersionedDocument(folder, 'profiles', profilesDocumentSchema),
    settings: new VersionedDocument(folder, 'settings', journalSettingsSchema),
    router: new VersionedDocument(folder, 'router', routerDocumentSchema),
    packages: new VersionedDocument(folder, 'packages', packagesDocumentSchema),
    shapes: new VersionedDocument(folder, 'shapes', shapesDocumentSchema),
    memory: new VersionedDocument(folder, 'memory', memorySchema),
    library: new VersionedDocument(folder, 'library', librarySchema),
    roles: new VersionedDocument(folder, 'roles', rolesSchema),
  };
}
