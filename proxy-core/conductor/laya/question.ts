import type { LayaAnswer, LayaQuestion } from '../../contract/laya';
import { Refusal } from '../../protocols/failure';
import { headAndTail } from '../text/excerpts';

const READ_CHARACTERS = 1120;

/** A closed question. A yes-or-no question has those two as its labels, in this order. */
export interface Question {
  type: 'choice' | 'score' | 'noul';
  instructions: string;
  labels: string[];
  descriptions: Record<string, string | null>;
}

export interface Weighed {
  /** Among the labels. */
  chosen: number;
  /** One for each label, or null when the decider gives none. */
  probabilities: number[] | null;
  model: string;
}

/** Something that answers closed questions. It throws a `Refusal` when it cannot. */
export interface Weigher {
  /** How many texts it takes at a time. */
  atOnce: number;
  weigh(question: Question, text: string, signal: AbortSignal): Promise<Weighed>;
}

export const deciderFailed = (message: string): Refusal =>
  new Refusal({ status: 502, code: 'decider_failed', message });

export function questionOf({ question: instructions, choices, scale }: LayaQuestion): Question {
  const plain = { instructions, descriptions: {} };
  if (Array.isArray(choices)) return { ...plain, type: 'choice', labels: choices };
  if (choices) return { instructions, type: 'choice', labels: Object.keys(choices), descriptions: choices };
  if (!scale) return { ...plain, type: 'noul', labels: ['yes', 'no'] };
  const labels = Array.isArray(scale) ? scale : Array.from({ length: scale }, (_, at) => `${at + 1}`);
  return { ...plain, type: 'score', labels };
}

/** A quarter from the head and the rest from the end, where a log or a message comes to its point. */
export const clip = (text: string): string => headAndTail(text, READ_CHARACTERS, 1 / 4);

export function answerOf({ type, labels }: Question, weighed: Weighed, text: string, threshold: number): LayaAnswer {
  const { chosen, probabilities } = weighed;
  const p = probabilities && rounded(probabilities[chosen] ?? 0);
  const score = probabilities && rounded(probabilities.reduce((sum, share, level) => sum + share * level, 0));
  const read_chars = clip(text).length;
  return {
    label: labels[chosen] ?? '',
    p,
    sure: p !== null && p >= threshold,
    probs: probabilities && Object.fromEntries(labels.map((label, at) => [label, rounded(probabilities[at] ?? 0)])),
    ...(type === 'score' && { level: chosen, score }),
    chars: text.length,
    read_chars,
    clipped: read_chars < text.length,
  };
}

export const likeliest = (probabilities: readonly number[]): number =>
  probabilities.indexOf(Math.max(...probabilities));

const rounded = (value: number): number => Math.round(value * 1e4) / 1e4;
