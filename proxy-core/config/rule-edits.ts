import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { ruleSchema } from '../contract/config';
import { ONLY } from './records';
import { requireBackend } from './references';
import type { ConfigStore, Editor } from './store';

// A rule may come back as it was read, with its `variable`.
export const rulesInputSchema = z.strictObject({
  rules: z.array(ruleSchema.extend({ variable: z.string().nullish() })).max(1000),
});

export function replaceRules(store: ConfigStore, editor: Editor, input: object): void {
  const given = rulesInputSchema.parse(input).rules;
  store.change(editor, ['rules', ONLY], (draft) => {
    const rules = given.map(({ id, pattern, backend, enabled }, index) => {
      requireBackend(draft, backend, `rules.${index}.backend`);
      const keepsId = id && given.findIndex((rule) => rule.id === id) === index;
      return { id: keepsId ? id : randomBytes(6).toString('hex'), pattern, backend, enabled };
    });
    draft.rules.set(ONLY, { rules });
  });
}
