import { basename, dirname } from 'node:path';
import { z } from 'zod';
import type { Skill } from '../../contract/library';
import { readMarkdown } from '../files/markdown-file';
import { wholeCharacters } from '../text/excerpts';
import { listOf } from '../text/loose-fields';
import { CHARACTERS_PER_TOKEN } from '../text/tokens';

const BRIEF_CHARACTERS = 350 * CHARACTERS_PER_TOKEN;

const skillSchema = z.object({
  name: z
    .string()
    .transform((name) => name.trim().toLowerCase().replace(/\s+/g, '-'))
    .refine((name) => /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u.test(name), 'Use up to 64 letters, digits, . _ and -')
    .refine((name) => name !== 'search', 'This name is taken by the search route'),
  description: z
    .string('Add a line "description: …" between two lines of --- at the top')
    .max(2048)
    .transform((text) => text.trim().replace(/\s+/g, ' ')),
  classes: z.preprocess(listOf, z.array(z.string().toLowerCase())).default([]),
  body: z.string().min(1, 'There is no text below the front matter'),
});

/** A skill that gives no name takes its folder's. */
export function readSkill(path: string, text: string): Omit<Skill, 'file'> {
  const { fields, body } = readMarkdown(text);
  const skill = skillSchema.parse({ name: basename(dirname(path)), ...fields, body });
  return { ...skill, brief: briefOf(body) };
}

/** The text before "## Reference", cut at the end of a line if it is too long. */
function briefOf(body: string): string {
  const [opening = ''] = body.split(/^##\s+Reference\s*$/im);
  if (opening.length <= BRIEF_CHARACTERS) return opening.trim();
  const lineEnd = opening.lastIndexOf('\n', BRIEF_CHARACTERS);
  const end = lineEnd > BRIEF_CHARACTERS / 2 ? lineEnd : BRIEF_CHARACTERS;
  return wholeCharacters(opening.slice(0, end)).trim();
}
