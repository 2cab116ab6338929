import type { JournalKind, JournalRow } from '../../../proxy-core/contract/journal';

// The rows of memory, the library and Laya, in plain words. Their trigger is a whole sentence already.

const TITLES: Partial<Record<JournalKind, string>> = { memory: 'Memory', library: 'Library', laya: 'Laya' };

const DEEDS: Partial<Record<string, string>> = {
  recall: 'Added to the turn',
  add: 'Saved a note',
  update: 'Revised a note',
  archive: 'Withdrew a note',
  known: 'Saved nothing',
  writer: 'Ran the writer',
};

/** Undefined for a row of another kind. */
export function aideWords({ kind, rule, acted }: JournalRow): { headline: string; deed: string } | undefined {
  const headline = TITLES[kind];
  if (!headline) return undefined;
  if (acted) return { headline, deed: DEEDS[rule ?? ''] ?? 'Answered' };
  return { headline, deed: rule === 'refused' ? 'Refused' : 'Changed nothing' };
}
