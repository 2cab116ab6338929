import { setImmediate } from 'node:timers/promises';
import type { Skill } from '../../contract/library';
import { type ClassSource, NONE, type QuestionName, type RouterSettings, type Stage } from '../../contract/plan';
import type { FirstStage } from '../laya/decider';
import type { Asking, Questioner, Reply } from './questioner';

const INSTRUCTIONS = {
  class: 'Sort the user’s message into the kind of task that it asks for. Do not carry the task out.',
  package: 'Pick the one topic that the user’s message is clearly about. Do not carry the task out.',
  skill: 'Pick the one guide that would clearly help with the user’s message. Do not carry the task out.',
};

/** What the router made of a message. */
export interface Routing {
  classId: string;
  /** The class that an answer gave the session, now or earlier. */
  settled: string | undefined;
  source: ClassSource;
  stages: Stage[];
  pick?: string;
  skill?: Skill;
}

export interface Inquiry extends Asking {
  words: string;
  settings: RouterSettings;
  settled: string | undefined;
  defaultClass: string;
  /** The optional packages and the skills that could still enter the note. */
  packages: Record<string, string>;
  findSkills(): Promise<readonly Skill[]>;
  /** If not, the turn does not wait for that question, and its answer is only journaled. */
  skillActs: boolean;
  firstStage: { decides: boolean; run(classes: Record<string, string>): Promise<FirstStage | undefined> };
  /** Called for each question that was really asked. */
  onAsked(stage: Stage, reply: Reply): void;
  onFault(error: unknown): void;
}

/** Asks a new message's questions side by side. */
export async function route(questioner: Questioner, inquiry: Inquiry): Promise<Routing> {
  const { settings, words, packages, firstStage } = inquiry;
  const ask = (name: keyof typeof INSTRUCTIONS, choices: Record<string, string>) =>
    questioner.answer(inquiry, { instructions: INSTRUCTIONS[name], text: words, choices });
  const pickFrom = (name: 'package' | 'skill', choices: Record<string, string>) =>
    Object.keys(choices).length > 0 ? ask(name, { ...choices, [NONE]: 'none of these' }) : undefined;
  const classes = Object.fromEntries(
    Object.entries(settings.classes).map(([id, { description }]) => [id, description]),
  );

  const early = firstStage.run(classes);
  const classReply = firstStage.decides
    ? early.then((first) => (first?.accepted ? undefined : ask('class', classes)))
    : ask('class', classes);
  const packageReply = pickFrom('package', packages);
  // A search that is only journaled lets the requests that the turn needs go first.
  const found = (inquiry.skillActs ? Promise.resolve() : setImmediate()).then(inquiry.findSkills).catch((error) => {
    inquiry.onFault(error);
    return [];
  });
  const skillReply = found.then((skills) =>
    pickFrom('skill', Object.fromEntries(skills.map(({ name, description }) => [name, description]))),
  );

  const stages: Stage[] = [];
  const judge = (
    question: QuestionName,
    reply: Reply | undefined,
    accepts: (choice: string, confidence: number) => unknown,
  ) => {
    if (!reply) return undefined;
    const { request: _, ...told } = reply;
    const accepted = reply.choice !== null && Boolean(accepts(reply.choice, reply.confidence ?? 0));
    const stage = { question, ...told, accepted };
    stages.push(stage);
    if (!reply.cached) inquiry.onAsked(stage, reply);
    return accepted ? (reply.choice ?? undefined) : undefined;
  };

  const [first, answer] = await Promise.all([early, classReply]);
  const decided = judge('first_stage', first, () => first?.accepted);
  const needed = (choice: string) =>
    inquiry.settled && choice !== inquiry.settled ? settings.replace : settings.accept;
  const answered = decided ?? judge('class', answer, (choice, confidence) => confidence >= needed(choice));
  const settled = answered ?? inquiry.settled;
  const classId = answer?.error ? inquiry.defaultClass : (settled ?? inquiry.defaultClass);
  const source = decided ? 'first_stage' : answered ? 'question' : answer?.error ? 'failed' : 'unsure';

  const offered = settings.classes[classId]?.optional ?? [];
  const pick = judge(
    'package',
    await packageReply,
    (choice, confidence) => confidence >= settings.pick && offered.includes(choice),
  );
  const chosenSkill = Promise.all([found, skillReply]).then(([skills, reply]) => {
    const fitting = (choice: string | undefined) =>
      skills.find(({ name, classes }) => name === choice && (classes.length === 0 || classes.includes(classId)));
    return fitting(judge('skill', reply, (choice, confidence) => confidence >= settings.pick && fitting(choice)));
  });
  const skill = inquiry.skillActs ? await chosenSkill : undefined;
  return { classId, settled, source, stages: [...stages], pick, skill };
}
