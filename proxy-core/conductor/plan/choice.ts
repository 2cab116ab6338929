import type { Target } from '../../backends/target';
import { asArray, asObject, asString, type JsonObject, parseObject } from '../../protocols/json';
import { choiceIn, modelId } from '../extra-request';
import { headAndTail } from '../text/excerpts';
import { stillThinks, thinkingOff } from '../thinking';

const MOST_CHARACTERS = 2000;
const ANSWER_TOKENS = { plain: 24, json: 48, afterThinking: 1024 };
/**
 * Without logprobs, the answer's form is all there is to go by. A bare choice is enough to replace a session's class;
 * one named inside a sentence is only enough to set it.
 */
const CONFIDENCE = { bare: 0.85, mentioned: 0.6 };

export interface ChoiceQuestion {
  instructions: string;
  text: string;
  /** Each id with its description. */
  choices: Record<string, string>;
}

export interface Choice {
  choice: string;
  confidence: number;
  /** Whether the confidence comes from logprobs. */
  measured: boolean;
}

/** A `bare` request holds nothing that any server could refuse. */
export function choiceRequest(target: Target, question: ChoiceQuestion, { bare = false } = {}): JsonObject {
  const { kind, model } = target;
  const constraint = bare ? {} : kind.questions.constrain(Object.keys(question.choices));
  const off = thinkingOff(target, false);
  const form = constraint.response_format ? 'json' : 'plain';
  const listed = Object.entries(question.choices).map(([id, about]) => (about ? `${id}: ${about}` : id));
  const answerWith =
    form === 'json' ? 'Answer with JSON: {"choice": "<one id>"}.' : 'Answer with one id and nothing else.';
  const wished = {
    ...(kind.questions.greedy && { temperature: 0 }),
    ...(kind.questions.logprobs && { logprobs: true }),
    ...off,
    ...constraint,
  };
  const refused = kind.dialect.refusedFields(model);
  return {
    model: modelId(target),
    messages: [
      { role: 'system', content: `${question.instructions}\n\n${listed.join('\n')}\n\n${answerWith}` },
      { role: 'user', content: headAndTail(question.text, MOST_CHARACTERS) },
    ],
    stream: false,
    [kind.dialect.maxTokensField]: ANSWER_TOKENS[stillThinks(model, off) ? 'afterThinking' : form],
    ...(!bare && Object.fromEntries(Object.entries(wished).filter(([field]) => !refused.includes(field)))),
  };
}

/** Undefined unless the completion names exactly one of the ids. */
export function readChoice(completion: string, ids: readonly string[]): Choice | undefined {
  const { message, logprobs } = choiceIn(completion);
  const content = asString(asObject(message).content).replace(/^[\s\S]*<\/think>/, '');
  const said = (asString(parseObject(content)?.choice) || content).toLowerCase();
  const words = (text: string): string =>
    ` ${
      text
        .toLowerCase()
        .match(/[\p{L}\p{N}_-]+/gu)
        ?.join(' ') ?? text
    } `;

  const bare = ids.find((id) => id.toLowerCase() === said.trim()) ?? ids.find((id) => words(id) === words(said));
  const [choice, another] = bare ? [bare] : ids.filter((id) => words(said).includes(words(id)));
  if (choice === undefined || another !== undefined) return undefined;
  const probability = bare && probabilityOf(bare, asArray(asObject(logprobs).content).map(asObject));
  if (typeof probability === 'number') return { choice, confidence: probability, measured: true };
  return { choice, confidence: CONFIDENCE[bare ? 'bare' : 'mentioned'], measured: false };
}

/** Of the tokens that spell the choice: braces, quotes and the end of the turn say nothing about it. */
function probabilityOf(choice: string, tokens: JsonObject[]): number | undefined {
  const spelt = tokens.map(({ token }) => asString(token));
  const start = spelt.join('').toLowerCase().lastIndexOf(choice.toLowerCase());
  if (start === -1) return undefined;
  let [at, sum] = [0, 0];
  for (const [index, { length }] of spelt.entries()) {
    if (at + length > start && at < start + choice.length) sum += Number(tokens[index]?.logprob);
    at += length;
  }
  return Number.isNaN(sum) ? undefined : Math.min(1, Math.exp(sum));
}
