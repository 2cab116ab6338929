import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DONE, delta, finish, toolCall, usageFrame } from '../../proxy-core/testing/chat-frames';
import type { Answer, EngineRequest } from '../../proxy-core/testing/fake-engine';
import type { Agent, Call, Run } from './agents';

export const PROMPT = 'Follow the leads in start.txt and write the password to answer.txt.';

const random = () => randomBytes(6).toString('hex');

/** A folder in which start.txt names two files that each hold half of a password. */
export class Task {
  private readonly halves = [random(), random()];

  constructor(readonly folder: string) {
    const leads = [`${random()}.txt`, `${random()}.txt`];
    mkdirSync(folder);
    writeFileSync(join(folder, 'start.txt'), `LEADS=${leads}\n`);
    for (const [index, lead] of leads.entries())
      writeFileSync(join(folder, lead), `HALF${index}=${this.halves[index]}\n`);
  }

  /** The password is in the file and in the agent's last words. */
  isDone({ stdout }: Run): boolean {
    const path = join(this.folder, 'answer.txt');
    const password = this.halves.join('');
    return existsSync(path) && readFileSync(path, 'utf8') === password && stdout.includes(`It is ${password}.`);
  }
}

export type Move =
  { step: 'start' | 'leads' | 'write'; calls: Call[] } | { step: 'report' | 'summary' | 'aside'; text: string };

const ASKS_FOR_SUMMARY =
  /context summarization (agent|assistant)|CONTEXT CHECKPOINT COMPACTION|Respond with TEXT ONLY|summarizes a conversation/;
const ASIDE = /title generator|managed memory extraction/;

/** Plays the model. It knows only what the request tells it, so the task is done only if every result came through. */
export function nextMove(agent: Agent, { folder }: Task, { body }: EngineRequest): Move {
  const messages = body.messages as { role: string }[];
  const history = JSON.stringify(messages);
  if (ASIDE.test(history)) return { step: 'aside', text: 'Password' };
  if (ASKS_FOR_SUMMARY.test(history)) {
    const facts = history.match(/LEADS=[\w.,]+txt|HALF\d=\w{12}/g)?.join(' ');
    return {
      step: 'summary',
      text: `<analysis>Short.</analysis><summary><state_snapshot>${PROMPT} ${facts}</state_snapshot></summary>`,
    };
  }

  const leads = /LEADS=([\w.,]+txt)/.exec(history)?.[1]?.split(',');
  if (!leads) return { step: 'start', calls: [agent.read(join(folder, 'start.txt'))] };
  const halves = [/HALF0=(\w{12})/, /HALF1=(\w{12})/].map((half) => half.exec(history)?.[1]);
  if (halves.includes(undefined)) return { step: 'leads', calls: leads.map((lead) => agent.read(join(folder, lead))) };

  const password = halves.join('');
  const result = JSON.stringify(messages.findLast(({ role }) => role === 'tool') ?? {});
  const isWritten = result.includes('call_write') && /successfully|exited with code 0/i.test(result);
  if (isWritten) return { step: 'report', text: `It is ${password}.` };
  return { step: 'write', calls: [agent.write(join(folder, 'answer.txt'), password)] };
}

export const USAGE = { prompt: 1000, completion: 20 };

export function stream(frames: string[], finishReason: string, promptTokens = USAGE.prompt): Answer {
  const end = [finish(finishReason), usageFrame(promptTokens, USAGE.completion), DONE];
  return { steps: [delta({ role: 'assistant' }), ...frames, ...end] };
}

/** Opens each call, then sends the arguments in pieces, as engines do. */
export function callFrames(step: string, calls: Call[], spoil = (json: string) => json): string[] {
  return calls.flatMap((call, index) => [
    toolCall(index, `call_${step}_${random()}`, call.name, ''),
    ...pieces(spoil(JSON.stringify(call.arguments))).map((piece) =>
      delta({ tool_calls: [{ index, function: { arguments: piece } }] }),
    ),
  ]);
}

const pieces = (text: string): string[] => text.match(/.{1,9}/gs) ?? [];

export const textFrames = (text: string): string[] => pieces(text).map((content) => delta({ content }));

export function answerWith(move: Move, promptTokens?: number): Answer {
  if ('text' in move) return stream(textFrames(move.text), 'stop', promptTokens);
  const thought = delta({ reasoning_content: 'The next step is clear.' });
  return stream([thought, ...callFrames(move.step, move.calls)], 'tool_calls', promptTokens);
}
