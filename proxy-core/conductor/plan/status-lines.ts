import type { Profile } from '../../contract/conductor';
import type { Frame } from '../../protocols/events';
import { isOutput } from '../../protocols/events';
import type { JsonObject } from '../../protocols/json';
import { carriesCalls, choiceOf, deltaOf, has, toFrame, withChoice } from '../chunks';
import type { Turn } from '../port';
import { statusLine, statusText, type Topic } from './status-words';

/** Gives a line in other words, or as it is. Never rejects. */
export type Narrate = (text: string) => Promise<string>;

/** Puts short lines about what the conductor does into a stream, as chunks under the stream's own id. */
export class StatusLines {
  private readonly due: { text: string; narrated: boolean }[] = [];
  private names: JsonObject | undefined;
  private textShown = false;
  private closed = false;

  constructor(
    private readonly channel: Profile['channel'],
    private readonly translated: boolean,
    private readonly narrate: Narrate | undefined,
  ) {}

  get isDue(): boolean {
    return this.due.length > 0;
  }

  /** A note's title is the user's own, and is not sent to the narrator. */
  say(topic: Topic, detail?: string): void {
    this.due.push({ text: statusText(topic, detail), narrated: topic === 'memory' });
  }

  /** The turn, with the lines in what it writes. Those that are due when a request goes out are narrated first. */
  wrap(turn: Turn): Turn {
    const { narrate } = this;
    const send: Turn['send'] = async (body, listener) => {
      const fresh = this.due.filter(({ narrated }) => !narrated);
      await Promise.all(
        fresh.map(async (line) => Object.assign(line, { narrated: true, text: await narrate?.(line.text) })),
      );
      return turn.send(body, listener);
    };
    return {
      ...turn,
      send: narrate ? send : turn.send,
      write: (frames) => turn.write(frames.flatMap((frame) => this.around(frame))),
    };
  }

  private around(frame: Frame): Frame[] {
    const { payload } = frame;
    // Only a chunk can carry a line: not a comment, an error, or an answer that came whole.
    if (!payload || !choiceOf(frame).delta) return [frame];
    const first = !this.names;
    this.names ??= { id: payload.id, object: payload.object, created: payload.created, model: payload.model };
    if (first && !frame.events.some((event) => isOutput(event) || event.type === 'finish'))
      return [frame, ...this.take(frame)];

    const { role } = deltaOf(frame);
    const lines = this.take(frame, first ? role : undefined);
    this.textShown ||= has(frame, 'text');
    this.closed ||= carriesCalls(frame) || has(frame, 'finish');
    if (lines.length === 0) return [frame];
    return [
      ...lines,
      first && role ? withChoice(frame, { delta: { ...deltaOf(frame), role: undefined } }, frame.events) : frame,
    ];
  }

  /** The lines that may go out next to this frame. `role` moves to the first of them. */
  private take(frame: Frame, role?: unknown): Frame[] {
    if (this.due.length === 0 || this.closed) return [];
    // In the other protocols a line is a block of its own, and clients take the last block for the answer.
    const partsText = this.translated && this.channel !== 'content' && this.textShown && !carriesCalls(frame);
    if (partsText) return [];
    const inline = this.channel === 'inline';
    const [field, type] =
      this.channel === 'content' ? (['content', 'text'] as const) : (['reasoning_content', 'reasoning'] as const);
    const chunks: [JsonObject, Frame['events']][] = [];
    for (const line of this.due.splice(0)) {
      const text = statusLine(line.text, inline);
      // An empty list of calls makes opencode close the reasoning part, so that the line titles a new one.
      if (inline) chunks.push([{ tool_calls: [] }, []]);
      chunks.push([{ [field]: text }, [{ type, text }]]);
    }
    return chunks.map(([delta, events], at) => {
      const choice = { index: 0, delta: at === 0 ? { role, ...delta } : delta, finish_reason: null };
      return toFrame({ ...this.names, choices: [choice] }, events);
    });
  }
}
