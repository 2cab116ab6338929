import { type Link, linkTo } from '../../backends/link';
import { readPage } from '../../backends/read-page';
import type { Upstream } from '../../backends/upstream';
import { readFailure } from '../../protocols/failure';
import { asObject, asString, type JsonObject, parseObject } from '../../protocols/json';
import { deciderFailed, likeliest, type Question, type Weighed, type Weigher } from './question';

const HEALTH_SECONDS = 3;
/** A question's own deadline comes before this. */
const LONGEST_SECONDS = 61;

/** A decision model behind `POST /v1/systemone`. */
export class DecisionService implements Weigher {
  readonly atOnce = 4;
  private readonly link: Link;

  /** The URL may be the service's root, or end in `/v1` or in the route itself. */
  constructor(
    private readonly upstream: Upstream,
    url: string,
    private readonly model: string,
  ) {
    this.link = linkTo({ kind: 'generic', url: url.replace(/(\/v1(\/systemone)?)?\/*$/, ''), key: null });
  }

  async weigh(question: Question, state: string, signal: AbortSignal): Promise<Weighed> {
    const { type, instructions } = question;
    const q = { type, instructions, criteria: criteriaOf(question) };
    const json = { state, model: this.model || undefined, questions: { q } };
    const page = await readPage(this.upstream, this.link, 'v1/systemone', LONGEST_SECONDS, { json, signal });
    if ('failure' in page) throw deciderFailed(page.failure.message);
    const reply = parseObject(page.text) ?? {};
    if (page.status !== 200) {
      throw deciderFailed(`The decider answered ${page.status}: ${readFailure(reply, page.status).message}`);
    }
    const weighed = read(question, asObject(asObject(reply.answers).q));
    if (!weighed) throw deciderFailed(`The decider's answer has no usable "${type}" under answers.q.`);
    return { ...weighed, model: asString(reply.model) || this.model || this.link.base.host };
  }

  /** Why it is not ready, if so. */
  async problem(): Promise<string | null> {
    const page = await readPage(this.upstream, this.link, 'readyz', HEALTH_SECONDS);
    if ('failure' in page) return page.failure.message;
    return page.status === 200 ? null : `Its /readyz answered ${page.status}.`;
  }
}

function criteriaOf({ type, labels, descriptions }: Question): unknown {
  if (type === 'noul') return undefined;
  if (type === 'score') return labels;
  return { ...Object.fromEntries(labels.map((label) => [label, null])), ...descriptions };
}

const isShare = (value: unknown): value is number => typeof value === 'number' && value >= 0 && value <= 1;

function read({ type, labels }: Question, answer: JsonObject): Omit<Weighed, 'model'> | undefined {
  if (type === 'noul') {
    const { noul } = answer;
    return isShare(noul) ? { chosen: noul >= 0.5 ? 0 : 1, probabilities: [noul, 1 - noul] } : undefined;
  }
  // A scale's probabilities go by the level's number, and a choice's by its label.
  const stated = new Map(Object.entries(answer.probabilities ?? {}));
  const shares = labels.map((label, level) => stated.get(type === 'score' ? `${level}` : label));
  const probabilities = shares.some(isShare) ? shares.map((share) => (isShare(share) ? share : 0)) : null;
  const level = typeof answer.score === 'number' ? Math.round(answer.score) : -1;
  const onScale = probabilities ? likeliest(probabilities) : level;
  const chosen = type === 'choice' ? labels.indexOf(asString(answer.choice)) : onScale;
  return labels[chosen] === undefined ? undefined : { chosen, probabilities };
}
