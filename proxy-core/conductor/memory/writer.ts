import { LRUCache } from 'lru-cache';
import { type Target, targetOf } from '../../backends/target';
import type { ConfigSource } from '../../contract/config';
import { type MemorySettings, writerMode } from '../../contract/memory';
import { lowerMode, type Mode, resolveFeatures } from '../../contract/switches';
import type { ConductedTurn } from '../conducted-turn';
import type { WriterDays } from './writer-days';
import type { Conversation } from './writer-request';
import { dearestMicros, runWriter } from './writer-run';

const MOST_WAITING = 32;
const MOST_WAITING_BYTES = 32 * 1024 * 1024;
const BUSY_RECHECK_MS = 1000;
const MOST_TRIES = 3;

interface Waiting {
  conversation: Conversation;
  timer: NodeJS.Timeout;
}

/** Decides when the writer reads a conversation: once it has paused or been compacted, and its backend is free. */
export class IdleWriter {
  private readonly waiting = new LRUCache<string, Waiting>({
    max: MOST_WAITING,
    maxSize: MOST_WAITING_BYTES,
    sizeCalculation: ({ conversation }) => conversation.body.length,
    dispose: ({ timer }) => clearTimeout(timer),
  });
  private closed = false;

  constructor(
    private readonly config: ConfigSource,
    private readonly settings: () => MemorySettings,
    readonly days: WriterDays,
  ) {}

  /** Each turn takes the place of its session's last. */
  whenIdle(conversation: Conversation): void {
    const key = keyOf(conversation.conducted);
    this.waiting.delete(key);
    if (this.standing(conversation)) this.wait(key, conversation, this.idleMs, 0);
  }

  /** What the session held before is about to be lost, so its next turn must not take its place. */
  compacting(conducted: ConductedTurn): void {
    const key = keyOf(conducted);
    const conversation = this.waiting.get(key)?.conversation;
    this.waiting.delete(key);
    if (conversation) this.wait(`${key} ${conducted.turn.requestId}`, conversation, this.recheckMs, 0);
  }

  close(): void {
    this.closed = true;
    this.waiting.clear();
  }

  private get idleMs(): number {
    return this.settings().idle_seconds * 1000;
  }

  private get recheckMs(): number {
    return Math.min(this.idleMs, BUSY_RECHECK_MS);
  }

  private wait(key: string, conversation: Conversation, ms: number, tries: number): void {
    if (this.closed) return;
    const due = () => this.run(key, conversation, tries).catch((error) => conversation.conducted.journal.fault(error));
    const timer = setTimeout(due, ms).unref();
    this.waiting.set(key, { conversation, timer });
  }

  private async run(key: string, conversation: Conversation, tries: number): Promise<void> {
    this.waiting.delete(key);
    const standing = this.standing(conversation);
    if (!standing) return;
    if (conversation.conducted.turn.busy() > 0) return this.wait(key, conversation, this.recheckMs, tries);
    const ending = await runWriter(conversation, standing.target, standing.mode, this.days);
    const again = ending === 'interrupted' && tries + 1 < MOST_TRIES && !this.waiting.has(key);
    if (again) this.wait(key, conversation, this.idleMs, tries + 1);
  }

  /** By the settings as they are now, minutes after the turn. Undefined when the writer is off. */
  private standing({ conducted: { turn }, mode: ofTurn }: Conversation): { target: Target; mode: Mode } | undefined {
    const config = this.config.snapshot;
    const target = targetOf(config, turn.target.backend.id, turn.target.model);
    const mayAsk = turn.account === 'local' || config.users.some(({ id, enabled }) => id === turn.account && enabled);
    // A backend that has moved is another party than the one that the conversation went to.
    if (!target?.backend.enabled || target.backend.url !== turn.target.backend.url || !mayAsk) return undefined;
    const ofModel = resolveFeatures(target.backend.harness, target.kind.cloud, target.settings?.features).memory;
    const paid = target.kind.cloud && dearestMicros(target, 1000) !== 0;
    const mode = [ofTurn, ofModel, writerMode(target.backend, this.settings(), paid)].reduce(lowerMode);
    return mode === 'off' ? undefined : { target, mode };
  }
}

const keyOf = ({ session }: ConductedTurn): string => `${session.owner} ${session.key}`;
