import { z } from 'zod';
import type { FileProblem } from './memory';

export const librarySchema = z.strictObject({
  /** More folders of skills, such as an agent's own. They are only read. */
  folders: z
    .array(
      z
        .string()
        .trim()
        .regex(/^(~?[\\/]|[a-z]:[\\/])/i, 'Give each folder as a full path, or one that starts with ~/'),
    )
    .max(20)
    .default([]),
});
export type LibrarySettings = z.infer<typeof librarySchema>;

export interface Skill {
  name: string;
  description: string;
  /** The task classes that it fits; empty fits all. */
  classes: string[];
  body: string;
  /** The part of the body that a note may carry. */
  brief: string;
  /** Null for a skill that ships with the app. */
  file: string | null;
}

/** The answer of `GET /v1/conductor/library`. */
export interface LibraryView {
  /** Where the user's own skills go. */
  folder: string | null;
  data: Skill[];
  problems: FileProblem[];
}

export const searchQuerySchema = z.object({
  q: z.string('Say what to look for, as ?q=words').trim().min(1, 'Say what to look for, as ?q=words'),
  k: z.coerce.number().int().min(1).max(50).default(5),
});
