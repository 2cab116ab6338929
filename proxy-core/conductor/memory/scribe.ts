import type { RowFields } from '../turn-journal';
import { applyBlock, type NoteChange, type Pen } from './apply-block';
import { readBlock } from './block';
import { NoteRefused } from './note-refused';

const BLOCKS_PER_ANSWER = 4;

const DEEDS = {
  add: 'saved a note, which is provisional until a person accepts it',
  update: 'revised a note; the new wording is provisional until a person accepts it',
  archive: 'withdrew a note; one that a person had accepted stays until they agree',
};

export type MemoryRow = Omit<RowFields, 'kind'>;

/** Takes the blocks of one answer, and journals what became of each. */
export class Scribe {
  accepted = 0;

  constructor(
    private readonly pen: Pen,
    private readonly journal: (row: MemoryRow) => void,
    private readonly onChange?: (change: NoteChange) => void,
  ) {}

  /** Never throws: a block that cannot be stored stays in the answer, so that nothing is lost. */
  take = (block: string): boolean => {
    const excerpt = this.pen.shelf.mask(block);
    let change: NoteChange | undefined;
    try {
      if (this.accepted === BLOCKS_PER_ANSWER) throw new NoteRefused(`An answer holds ${BLOCKS_PER_ANSWER} at most`);
      change = applyBlock(readBlock(block), this.pen);
    } catch (error) {
      const code = (error as NodeJS.ErrnoException).code ?? 'an error';
      const reason = error instanceof NoteRefused ? error.message : `The file could not be written (${code})`;
      this.journal({ rule: 'refused', trigger: `A note was not saved. ${reason}.`, excerpt });
      return false;
    }
    this.accepted += 1;
    const deed = change ? DEEDS[change.op] : 'wrote a block that says nothing new';
    this.journal({ rule: change?.op ?? 'known', acted: true, trigger: `The ${this.pen.author} ${deed}.`, excerpt });
    if (change) this.onChange?.(change);
    return true;
  };
}
