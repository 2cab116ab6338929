import type { PlanDecision } from '../../contract/journal';
import { FEATURE_GROUPS, type FeatureGroup } from '../../contract/switches';
import { asObject, type JsonObject, parseObject } from '../../protocols/json';
import { Blobs } from '../../protocols/pivot/blobs';
import { historyField, type MessageEdit, noting, rewriting, wantsJson, withEdits } from '../chat-request';
import type { ConductedTurn } from '../conducted-turn';
import type { RowFields } from '../turn-journal';
import type { SentNote } from './session-plans';
import { withoutStatusLines } from './status-words';

/** The changes to one request, as the groups decide on them. A group in shadow decides too, and changes nothing. */
export class Draft {
  /** The history without the status lines that came back in it. */
  readonly messages: readonly JsonObject[];
  fields: JsonObject = {};
  readonly decisions: PlanDecision[] = [];
  private readonly edits: [number, MessageEdit][] = [];
  private readonly replayed: number[] = [];

  /** A compaction may hold the history as a transcript, in a user message. */
  constructor(
    readonly conducted: ConductedTurn,
    { compacts = false } = {},
  ) {
    const { facts, switches, turn } = conducted;
    // Lines from before the group was switched off must go too.
    const strips = switches.features.mode === 'on';
    const strip = (message: JsonObject) => withoutStatusLines(message, turn.target.kind.dialect.requiresReasoning);
    this.messages = facts.messages.map((message, index) => {
      const clean = strips && (compacts || message.role === 'assistant') ? strip(message) : message;
      if (clean !== message) this.edits.push([index, rewriting(strip)]);
      return clean;
    });
  }

  /** The fields besides the history and tools, in the client's own protocol. Translation may have left some out. */
  get clientSettings(): JsonObject {
    const { turn, request } = this.conducted;
    return turn.translated ? turn.clientBody.parsedWithout(historyField(turn.clientBody), 'tools') : request;
  }

  /** The whole of a translated request, as the client sent it. */
  parseClientRequest(): JsonObject {
    const { clientBody } = this.conducted.turn;
    return asObject(parseObject(new Blobs().takeFrom(clientBody, historyField(clientBody))));
  }

  get wantsJson(): boolean {
    return wantsJson(this.conducted.request);
  }

  acts(group: FeatureGroup): boolean {
    return this.conducted.switches.features[group] === 'on';
  }

  runs(group: FeatureGroup): boolean {
    return this.conducted.switches.features[group] !== 'off';
  }

  /** Notes a decision for the journal, and says whether to carry it out. */
  decide(group: FeatureGroup, what: string): boolean {
    if (this.runs(group)) this.decisions.push({ group, acted: this.acts(group), what });
    return this.acts(group);
  }

  note(index: number, text: string): void {
    this.edits.push([index, noting(text)]);
  }

  /** Each part of a note goes only where its own group is on, so that no local note reaches a cloud unasked. */
  replay(notes: readonly SentNote[], showsMemory: boolean): void {
    for (const { index, guidance, memory, hint } of notes) {
      const parts = [this.acts('packages') && guidance.text, showsMemory && memory, this.acts('loops') && hint];
      const text = parts.filter(Boolean).join('\n\n');
      if (!text) continue;
      this.note(index, text);
      this.replayed.push(index);
    }
  }

  /** The backend refused them. Only the groups `effort` and `side` set any. */
  dropFields(): void {
    this.fields = {};
    for (const decision of this.decisions) decision.acted &&= decision.group !== 'effort' && decision.group !== 'side';
  }

  /** With every change but the fields. */
  get body(): Buffer {
    return withEdits(this.conducted.turn.body, this.edits);
  }

  /** The columns that `route` and `side` rows share. `noted` is the index of a note that is new. */
  row(noted?: number): Partial<RowFields> {
    const { turn, switches } = this.conducted;
    const { mode: _, ...groups } = switches.features;
    return {
      decisions: this.decisions,
      replayed: this.replayed.filter((index) => index !== noted),
      shadow: FEATURE_GROUPS.filter((group) => groups[group] === 'shadow'),
      acted: this.decisions.some(({ acted }) => acted),
      changed: this.edits.length > 0 || Object.keys(this.fields).length > 0,
      extra: { proxy: { backend: turn.target.backend.id, model: turn.target.model, switches: groups } },
    };
  }
}
