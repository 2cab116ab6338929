import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import { plural } from '../../contract/format';
import type { JournalSink } from '../../contract/journal';
import { type LayaReply, layaQuestionSchema, TEXTS_PER_MINUTE } from '../../contract/laya';
import { type Skill, searchQuerySchema } from '../../contract/library';
import { Refusal } from '../../protocols/failure';
import { causeOf } from '../files/cause';
import type { Decider } from '../laya/decider';
import type { Ask } from '../port';
import type { Holder } from './addresses';
import type { Library } from './library';
import { RateLimit } from './rate-limit';

const CALLS_PER_MINUTE = 240;
const LONGEST_EXCERPT = 2000;

/** Someone whom the gate has let through. */
export interface Visitor {
  /** The session whose address was used, if any. */
  holder: Holder | undefined;
  /** What the rate limits count by. */
  id: string;
  user: string | null;
  clientKind: string;
  ask: Ask;
}

export interface DeskOptions {
  library: Library;
  decider: Decider;
  journal: JournalSink;
  keepTexts(): boolean;
}

type Listed = Pick<Skill, 'name' | 'description'>;

/** Serves the library and Laya to models and scripts, within the rate limits, and journals each visit. */
export class Desk {
  private readonly calls = new RateLimit(CALLS_PER_MINUTE, 'library calls');
  private readonly texts = new RateLimit(TEXTS_PER_MINUTE, 'texts');

  constructor(private readonly options: DeskOptions) {}

  async list(visitor: Visitor): Promise<{ data: Listed[] }> {
    this.calls.take(visitor.id);
    const { data } = await this.options.library.view();
    this.record(visitor, 'library', 'list', `The list of ${plural(data.length, 'skill')} was read.`);
    return { data: data.map(({ name, description }) => ({ name, description })) };
  }

  async search(visitor: Visitor, query: unknown): Promise<{ data: (Listed & { score: number })[] }> {
    const { q, k } = checked(searchQuerySchema, query);
    this.calls.take(visitor.id);
    const hits = await this.options.library.search(q, k);
    const data = hits.map(({ item: { name, description }, score }) => ({
      name,
      description,
      score: Number(score.toFixed(3)),
    }));
    this.record(
      visitor,
      'library',
      'search',
      `A search found ${data.map(({ name }) => name).join(', ') || 'nothing'}.`,
      q,
    );
    return { data };
  }

  /** As Markdown, which costs a model fewer tokens than JSON. */
  async read(visitor: Visitor, name: string): Promise<string> {
    this.calls.take(visitor.id);
    const skill = await this.options.library.skill(name.toLowerCase());
    const trigger = skill ? `The skill ${skill.name} was read.` : 'A skill that does not exist was asked for.';
    this.record(visitor, 'library', skill ? 'read' : 'refused', trigger, skill ? undefined : name);
    if (skill) return `# ${skill.name}\n\n${skill.description}\n\n${skill.body}\n`;
    const message = `There is no skill "${name}". GET /v1/library lists them.`;
    throw new Refusal({ status: 404, code: 'skill_not_found', message });
  }

  async ask(visitor: Visitor, body: unknown, left: AbortSignal): Promise<LayaReply> {
    const asked = checked(layaQuestionSchema, body);
    const count = asked.texts?.length ?? 1;
    this.texts.take(visitor.id, count);
    try {
      const reply = await this.options.decider.answer(asked, visitor.ask, left);
      const answers = 'answers' in reply ? reply.answers : [reply];
      const sure = answers.filter((answer) => answer.sure).length;
      const trigger = `${reply.model} judged ${plural(count, 'text')} in ${reply.ms} ms, and was sure of ${sure}.`;
      this.record(
        visitor,
        'laya',
        'ask',
        trigger,
        `${asked.question}\n${answers.map(({ label }) => label).join(', ')}`,
      );
      return reply;
    } catch (error) {
      const code = error instanceof Refusal ? error.failure.code : 'an error';
      this.record(
        visitor,
        'laya',
        'refused',
        `A question about ${plural(count, 'text')} failed with ${code}.`,
        asked.question,
      );
      throw error;
    }
  }

  private record(visitor: Visitor, kind: 'library' | 'laya', rule: string, trigger: string, excerpt?: string): void {
    const { holder, user, clientKind } = visitor;
    const acted = rule !== 'refused';
    if (holder && acted) holder[kind] += 1;
    const {
      session_key = '',
      client_kind = clientKind,
      profile = '',
      mode = 'on',
      backend = '',
      model = '',
    } = holder ?? {};
    this.options.journal.record({
      ...{ key: randomUUID(), ts_ms: Date.now(), request_id: '', task: null, feature: null, outcome: null },
      ...{ session_key, client_kind, profile, mode, backend, model, user, kind, rule, trigger, acted },
      excerpt: excerpt && this.options.keepTexts() ? excerpt.slice(0, LONGEST_EXCERPT) : null,
    });
  }
}

function checked<Value>(schema: z.ZodType<Value>, given: unknown): Value {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  throw new Refusal({ status: 400, code: 'invalid_request', message: `${causeOf(result.error)}.` });
}
