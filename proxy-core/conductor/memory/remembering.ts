import { plural } from '../../contract/format';
import type { Mode } from '../../contract/switches';
import type { Frame } from '../../protocols/events';
import { wantsJson } from '../chat-request';
import type { ConductedTurn } from '../conducted-turn';
import type { FrameListener, Sent, Turn } from '../port';
import { hasAnswer } from '../turn-facts';
import type { NoteChange } from './apply-block';
import { BlockFilter } from './block-filter';
import { BLOCK_OPEN, BlockScanner } from './block-scanner';
import { placeOf } from './place';
import { comesFromUser, isToolTurn } from './provenance';
import { Recall } from './recall';
import { type MemoryRow, Scribe } from './scribe';
import type { Shelf } from './shelf';
import { card, INDEX_HEAD } from './wording';
import type { IdleWriter } from './writer';

export interface RememberingSetup {
  conducted: ConductedTurn;
  mode: Exclude<Mode, 'off'>;
  readOnly: boolean;
  shelf: Shelf;
  writer: IdleWriter;
  onChange(change: NoteChange): void;
}

/** Memory's part in one turn. In shadow it works out the same, and only journals it. */
export class Remembering {
  /** Whether memory's text may reach this backend, in a new note or a replayed one. */
  readonly shows: boolean;
  /** An answer that must be JSON has no room for a block, and its request is no conversation. */
  private readonly writes: boolean;
  private scribe: Scribe | undefined;
  /** The turn's own request, without what a second one adds. */
  private firstBody: Buffer | undefined;
  /** Journals what was recalled. Until the backend answers, the turn may still go to another. */
  private onAnswering: (() => void) | undefined;

  constructor(private readonly setup: RememberingSetup) {
    this.shows = setup.mode === 'on';
    this.writes = !setup.readOnly && !wantsJson(setup.conducted.request);
  }

  /** What goes into the note on a new user message. `live` are the notes that the conversation holds already. */
  async noteText({ words, live }: { words: string; live: readonly string[] }): Promise<string> {
    const { journal, ended } = this.setup.conducted;
    const compose = () =>
      this.compose(words, live.join('\n')).catch((error) => {
        journal.fault(error);
        return undefined;
      });
    if (this.shows) {
      const row = await compose();
      this.onAnswering = () => row && this.journal(row);
      return row?.hidden_text ?? '';
    }
    // The turn does not wait for what is only journaled.
    this.onAnswering = () => void ended.then(compose).then((row) => row && this.journal(row));
    return '';
  }

  /** Sends as the turn does, less the blocks that are accepted, and hands a finished conversation to the writer. */
  send: Turn['send'] = async (body, listener) => {
    const { conducted, shelf, writer, mode } = this.setup;
    const scanner = new BlockScanner((block) => this.take(block));
    const sent = await this.filtered(body, listener, this.shows && this.writes ? new BlockFilter(scanner) : undefined);
    if (!this.writes || sent.failure) return sent;
    this.firstBody ??= body;
    writer.whenIdle({ conducted, mode, shelf, body: this.firstBody, answer: scanner.shown });
    return sent;
  };

  private async filtered(body: Buffer, listener: FrameListener, filter: BlockFilter | undefined): Promise<Sent> {
    let cut = false;
    const hand = (frames: readonly Frame[]): 'cut' | undefined => {
      cut ||= listener(frames) === 'cut';
      return cut ? 'cut' : undefined;
    };
    const sent = await this.setup.conducted.turn.send(body, (frames) => {
      this.onAnswering?.();
      this.onAnswering = undefined;
      return hand(filter ? frames.flatMap((frame) => filter.pass(frame)) : frames);
    });
    const rest = filter && !cut ? filter.flush() : [];
    if (rest.length > 0) hand(rest);
    return sent;
  }

  private async compose(words: string, live: string): Promise<MemoryRow | undefined> {
    const { shelf, conducted } = this.setup;
    const place = placeOf(conducted);
    const recall = await Recall.of(shelf, place);
    // Shadow leaves no note behind, so only the history can tell that the conversation has begun.
    const begun = !this.shows && hasAnswer(conducted.facts.messages);
    const hasCard = begun || live.includes(BLOCK_OPEN);
    const taught = this.writes && !hasCard && !recall.isFull ? card(place) : '';
    const index = hasCard || live.includes(INDEX_HEAD) ? undefined : await recall.index();
    const matches = await recall.matches(words, live + (index?.text ?? ''));

    const text = [taught, index?.text, matches.text].filter(Boolean).join('\n\n');
    const parts = [
      taught && 'the card',
      index?.count && `an index of ${plural(index.count, 'note')}`,
      matches.count && plural(matches.count, 'matching note'),
    ].filter(Boolean);
    const trigger = `The model ${this.shows ? 'got' : 'would have got'} ${parts.join(' and ')}.`;
    return text ? { rule: 'recall', acted: this.shows, trigger, hidden_text: text } : undefined;
  }

  private take(block: string): boolean {
    const { shelf, conducted, onChange } = this.setup;
    const { messages } = conducted.facts;
    const fromUser = (text: string): boolean => !isToolTurn(messages) && comesFromUser(text, messages);
    const pen = { shelf, place: placeOf(conducted), author: 'model', fromUser } as const;
    this.scribe ??= new Scribe(pen, (row) => this.journal(row), onChange);
    return this.scribe.take(block);
  }

  private journal(row: MemoryRow): void {
    this.setup.conducted.journal.add({ kind: 'memory', feature: 'memory', mode: this.setup.mode, ...row });
  }
}
