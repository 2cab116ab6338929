import { setImmediate } from 'node:timers/promises';
import type { RouterColumns } from '../../contract/journal';
import type { RouterSettings } from '../../contract/plan';
import type { Remembering } from '../memory/remembering';
import { EXCERPT_LENGTH, headAndTail } from '../text/excerpts';
import type { RowFields } from '../turn-journal';
import { clientWords, newestUserMessage } from '../user-words';
import { classOfTurn, unrouted } from './class-of-turn';
import { Draft } from './draft';
import type { PlanKit } from './plan-kit';
import { Replay } from './replay';
import type { Routing } from './router';
import type { SessionPlan } from './session-plans';
import type { Say } from './status-words';
import { type Steering, steer } from './steering';
import { stopHint } from './stop-hint';
import type { Start } from './succession';

/** Plans a turn of the conversation itself: its class, its effort and its note. */
export class OrdinaryTurn {
  private readonly settings: RouterSettings;
  private readonly before: SessionPlan;
  private readonly replay: Replay;
  private readonly index: number;
  /** Empty in a tool turn. */
  private readonly words: string;
  private readonly excerpt: string | undefined;
  private readonly takesNote: boolean;

  constructor(
    private readonly kit: PlanKit,
    private readonly draft: Draft,
    { plan, rewritten }: Start,
  ) {
    const { session, turn, facts } = draft.conducted;
    const { index, words } = newestUserMessage(draft.messages);
    this.settings = kit.documents.router.current.value;
    this.replay = new Replay(draft.messages, kit.plans.get(session.owner, session.opening).notes);
    this.before = plan;
    this.index = index;
    this.words = words && turn.translated ? clientWords(draft.parseClientRequest()) : words;
    const keepsWords = draft.runs('class') && (this.settings.keep_words === 'always' || facts.tools.size > 0);
    this.excerpt = keepsWords ? headAndTail(this.words, EXCERPT_LENGTH) : undefined;
    // A note on an earlier message spoils the backend's cache, unless the client has just done so itself.
    const noted = index === -1 || this.replay.live.some((note) => note.index === index);
    this.takesNote = !noted && (this.words !== '' || rewritten || this.replay.lostNoteAt(index));
  }

  /** Resolves with what to do once the backend answers. */
  async plan(remembering: Remembering | undefined, say: Say): Promise<() => void> {
    const { draft, replay, words, index } = this;
    const { switches, journal } = draft.conducted;
    const routing = draft.acts('class')
      ? await this.ask(this.before)
      : unrouted('off', {}, switches.preferences, this.settings);

    const steering = await this.steer(draft, routing);
    const live = replay.live.map(({ guidance, memory }) => `${guidance.text}\n${memory}`);
    const memory = this.takesNote && words ? ((await remembering?.noteText({ words, live })) ?? '') : '';
    const guidance = draft.acts('packages') ? steering.guidance : { text: '', packages: [] };
    const hint = stopHint(draft.conducted);
    const noted = guidance.text !== '' || memory !== '' || hint !== undefined;
    // A message that is sent again has its note already, and only a hint can join it.
    const had = replay.live.find((note) => note.index === index) ?? { guidance, memory };
    if (noted) replay.add(index, { guidance: had.guidance, memory: had.memory, hint: hint?.text });
    draft.replay(replay.live, remembering?.shows ?? false);

    if (this.before.compacted_ms) say('compaction');
    const chosen = routing.settled === routing.classId ? routing.classId : `${routing.classId} (default)`;
    if (words) say('class', `${chosen}, ${(draft.acts('effort') && steering.effort) || 'unchanged'}`);
    if (guidance.packages.length > 0) say('package', guidance.packages.join(', '));

    return () => {
      const amend = journal.add({
        kind: 'route',
        ...draft.row(noted ? index : undefined),
        ...this.classColumns(routing),
        ...steeringColumns(steering),
        excerpt: this.excerpt,
      });
      if (switches.features.class === 'shadow') this.askInShadow().then(amend, (error) => journal.fault(error));
      hint?.use();
      this.remember(routing, steering);
    };
  }

  private ask(plan: SessionPlan): Promise<Routing> {
    const { words, excerpt } = this;
    return classOfTurn(this.kit, this.draft, {
      words,
      plan,
      excerpt,
      live: this.replay.live.map((note) => note.guidance),
    });
  }

  /** Shadow follows the session's class apart, so that switching on starts from nothing that it guessed. */
  private async askInShadow(): Promise<Partial<RowFields>> {
    const { plans } = this.kit;
    const { session } = this.draft.conducted;
    const key = `${session.key} in shadow`;
    // The answer's first frames go out first.
    await setImmediate();
    const routing = await this.ask({ ...plans.get(session.owner, key), compacted_ms: this.before.compacted_ms });
    const { classId, settled } = routing;
    if (this.words) plans.change(session.owner, key, { classId, settled }, { stored: false });
    return this.shadowColumns(routing);
  }

  private steer(draft: Draft, routing: Routing): Promise<Steering> {
    return steer(this.kit, draft, routing, this.takesNote ? this.replay.live.map((note) => note.guidance) : undefined);
  }

  private classColumns({ classId, source, stages }: Routing): Partial<RouterColumns> {
    const answer = stages.findLast(({ question }) => question === 'class' || question === 'first_stage');
    return {
      class_id: classId,
      source,
      stages,
      confidence: answer?.confidence,
      kept: classId === this.before.classId,
      classifier_ms: stages.length > 0 ? Math.max(...stages.map(({ ms }) => ms)) : null,
    };
  }

  /** Where other groups acted, they did so on the default class, and the row keeps saying what they did. */
  private async shadowColumns(would: Routing): Promise<Partial<RowFields>> {
    const { conducted } = this.draft;
    if (conducted.switches.features.mode === 'on') return this.classColumns(would);
    const redraft = new Draft(conducted);
    const steering = await this.steer(redraft, would);
    const lines = this.draft.decisions.filter(({ group }) => group === 'states');
    return { ...this.classColumns(would), ...steeringColumns(steering), decisions: [...redraft.decisions, ...lines] };
  }

  private remember({ classId, settled }: Routing, { address }: Steering): void {
    const { draft, replay, before } = this;
    const { session, switches } = draft.conducted;
    const { plans } = this.kit;
    const stored = switches.features.mode === 'on';
    const packages = replay.live.flatMap(({ guidance }) => guidance.packages);
    const changes = {
      ...(draft.acts('class') && { classId, settled }),
      ...(draft.acts('packages') && { packages, address: address ?? before.address }),
      compacted_ms: undefined,
    };
    plans.change(session.owner, session.key, changes, { stored });
    if (stored)
      plans.change(session.owner, session.opening, {
        notes: replay.updated(plans.get(session.owner, session.opening).notes),
      });
  }
}

function steeringColumns({ effort, guidance }: Steering): Partial<RowFields> {
  return { effort, injected: guidance.packages, hidden_text: guidance.text };
}
