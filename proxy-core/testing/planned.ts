import { asArray, asObject, type JsonObject } from '../protocols/json';
import { completion, delta } from './chat-frames';
import { startConducted, streamOf } from './conducted';
import type { Answer, EngineRequest } from './fake-engine';

const QUESTIONS = {
  class: 'Sort the',
  package: 'Pick the one topic',
  skill: 'Pick the one guide',
  narration: 'Reword',
};
type Question = keyof typeof QUESTIONS;

/** Which of the conductor's own requests this is, if any. */
export function questionIn({ body }: Pick<EngineRequest, 'body'>): Question | undefined {
  const opening = String(asObject(asArray(body.messages)[0]).content);
  return (Object.keys(QUESTIONS) as Question[]).find((name) => opening.startsWith(QUESTIONS[name]));
}

/** A completion whose one token has this probability. */
export function sure(content: string, probability: number): Answer {
  const logprobs = { content: [{ token: content, logprob: Math.log(probability) }] };
  const whole = completion({ content }) as { choices: JsonObject[] };
  return { json: { ...whole, choices: [{ ...whole.choices[0], logprobs }] } };
}

/** The proxy with the plan on (memory apart), and an engine whose `answers` to its questions can be set. */
export async function startPlanned(options: Parameters<typeof startConducted>[0] = {}) {
  const started = await startConducted({ ...options, features: { memory: 'off', ...options.features } });
  // A busy machine must not make a question late.
  await started.proxy.api('PUT', '/v1/conductor/documents/router', { value: { deadline_ms: 25_000 }, note: 'Test' });
  const answers: Record<Question | 'turn', string | Answer> = {
    class: 'debug',
    package: 'none',
    skill: 'none',
    narration: 'On it',
    turn: streamOf([delta({ content: 'Done.' })]),
  };
  started.engine.script = (request) => {
    const answer = answers[questionIn(request) ?? 'turn'];
    return typeof answer === 'string' ? { json: completion({ content: answer }) } : answer;
  };
  const asked = (name?: Question) => started.engine.requests.filter((request) => questionIn(request) === name);
  return { ...started, answers, asked, lastTurn: () => asObject(asked().at(-1)?.body) };
}
