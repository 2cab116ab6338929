import type { Upstream } from '../../backends/upstream';
import type { ConfigSource } from '../../contract/config';
import { BACKEND_ROLE, type DeciderHealth, type LayaQuestion, type LayaReply, type Roles } from '../../contract/laya';
import { Refusal, toFailure } from '../../protocols/failure';
import type { Ask } from '../port';
import { roleTarget } from '../roles';
import { DecidingModel } from './deciding-model';
import { DecisionService } from './decision-service';
import { answerOf, clip, type Question, questionOf, type Weighed, type Weigher } from './question';

const CLASS_QUESTION = 'Which kind of task does this message ask for?';

export interface FirstStage {
  choice: string | null;
  confidence: number | null;
  ms: number;
  /** Never in shadow. */
  accepted: boolean;
  error?: string;
}

/** Laya: closed questions about a text, answered by whatever fills the decider role. */
export class Decider {
  constructor(
    private readonly roles: () => Roles,
    private readonly config: ConfigSource,
    private readonly upstream: Upstream,
  ) {}

  get configured(): boolean {
    return this.roles().decider !== '';
  }

  /** Throws a `Refusal`. A backend's model is asked through `ask`, and so at the asker's cost. */
  async answer(asked: LayaQuestion, ask: Ask, left?: AbortSignal): Promise<LayaReply> {
    const started = performance.now();
    const question = questionOf(asked);
    const texts = asked.texts ?? [asked.text ?? ''];
    const weighed = await weighAll(
      this.weigher(ask, 'harness:laya', asked.model),
      question,
      texts,
      asked.deadline_ms,
      left,
    );
    const answers = weighed.map((one, at) => answerOf(question, one, texts[at] ?? '', asked.threshold));
    const [first] = answers;
    const about = { model: weighed[0]?.model ?? '', ms: Math.round(performance.now() - started) };
    return { ...(first && !asked.texts ? first : { answers }), ...about };
  }

  /** A message's class, if the decider is to be asked for it. Never rejects. */
  async firstStage(ask: Ask, text: string, classes: Record<string, string>): Promise<FirstStage | undefined> {
    const { mode, accept, timeout_ms } = this.roles().first_stage;
    if (mode === 'off' || !this.configured) return undefined;
    const started = performance.now();
    const labels = Object.keys(classes);
    const question: Question = { type: 'choice', instructions: CLASS_QUESTION, labels, descriptions: classes };
    const ms = () => Math.round(performance.now() - started);
    try {
      const [weighed] = await weighAll(this.weigher(ask, 'harness:class'), question, [text], timeout_ms);
      const { label = null, p = null, sure = false } = weighed ? answerOf(question, weighed, text, accept) : {};
      return { choice: label, confidence: p, ms: ms(), accepted: sure && mode === 'on' };
    } catch (error) {
      return { choice: null, confidence: null, ms: ms(), accepted: false, error: toFailure(error).code };
    }
  }

  /** A backend's model is not asked, since that could cost money. */
  async health(): Promise<DeciderHealth> {
    const { decider, decider_model } = this.roles();
    if (!decider) return { state: 'unset', problem: null };
    const problem = BACKEND_ROLE.test(decider)
      ? this.backendProblem(decider)
      : await new DecisionService(this.upstream, decider, decider_model).problem();
    return { state: problem ? 'down' : 'ready', problem };
  }

  private backendProblem(decider: string): string | null {
    const backend = roleTarget(decider, this.config.snapshot)?.backend;
    if (!backend) return `The decider is ${decider}, and there is no such backend.`;
    return backend.enabled ? null : `The decider's backend "${backend.id}" is switched off.`;
  }

  /** Only a service takes a `model` from the asker: a session's token must not open the backends' other models. */
  private weigher(ask: Ask, clientKind: string, model?: string): Weigher {
    const { decider, decider_model } = this.roles();
    const target = roleTarget(decider, this.config.snapshot);
    if (target) return new DecidingModel(target, (request, signal) => ask(clientKind, request, signal));
    if (decider && !BACKEND_ROLE.test(decider))
      return new DecisionService(this.upstream, decider, model || decider_model);
    const unset =
      'No decider is set. Choose a backend’s model or a decision service under Conductor, Tuning, Deciders.';
    throw new Refusal({ status: 503, code: 'no_decider', message: (decider && this.backendProblem(decider)) || unset });
  }
}

/** In the texts' order. The first failure, the deadline or the asker's leaving ends all that is under way. */
async function weighAll(
  weigher: Weigher,
  question: Question,
  texts: readonly string[],
  deadlineMs: number,
  left?: AbortSignal,
): Promise<Weighed[]> {
  const work = new AbortController();
  const late = { status: 504, code: 'deadline_exceeded', message: `The decider took longer than ${deadlineMs} ms.` };
  const timer = setTimeout(() => work.abort(new Refusal(late)), deadlineMs);
  const gone = { status: 499, code: 'client_left', message: 'The client closed the connection.' };
  left?.addEventListener('abort', () => work.abort(new Refusal(gone)));

  const weighed: Weighed[] = [];
  const queue = texts.entries();
  const worker = async (): Promise<void> => {
    for (const [at, text] of queue) {
      if (work.signal.aborted) return;
      weighed[at] = await weigher.weigh(question, clip(text), work.signal);
    }
  };
  await Promise.all(Array.from({ length: weigher.atOnce }, () => worker().catch((error) => work.abort(error))));
  clearTimeout(timer);
  work.signal.throwIfAborted();
  return weighed;
}
