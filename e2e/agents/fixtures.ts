import { join } from 'node:path';
import type { Answer, FakeEngine } from '../../proxy-core/testing/fake-engine';
import { test as base } from '../browser/fixtures';
import { type Agent, type Run, runAgent } from './agents';
import { answerWith, type Move, nextMove, PROMPT, Task } from './task';

export { expect } from '../browser/fixtures';

export const MODEL = 'box/coder';
export const CONTEXT = 32_768;

interface Attempt extends Run {
  done: boolean;
  /** What the model was asked for, in order, less titles and the like. */
  steps: Move['step'][];
}

interface AttemptOptions {
  /** Replaces the model's answer, where it returns one. */
  interfere?(move: Move, earlier: Move['step'][]): Answer | undefined;
  connectFlags?: string[];
}

interface Fixtures {
  /** The backend `box`: a vLLM that is spoken to in chat completions alone. */
  engine: FakeEngine;
  /** Connects the agent and gives it the task. */
  attempt(agent: Agent, options?: AttemptOptions): Promise<Attempt>;
}

export const test = base.extend<Fixtures>({
  engine: async ({ app, startEngine }, use) => {
    const engine = await startEngine({ models: [{ id: 'coder', max_model_len: CONTEXT }] });
    await app.api('POST', '/v1/config/backends', { id: 'box', kind: 'vllm', url: engine.url, protocols: 'translate' });
    await use(engine);
  },

  attempt: async ({ app, engine }, use) => {
    await use(async (agent, { interfere, connectFlags = [] } = {}) => {
      const task = new Task(join(app.home, 'project'));
      const steps: Move['step'][] = [];
      engine.script = (request) => {
        if (request.path !== '/v1/chat/completions') return { status: 404, json: { error: 'Not found' } };
        const move = nextMove(agent, task, request);
        if (move.step === 'aside') return answerWith(move);
        const answer = interfere?.(move, steps) ?? answerWith(move);
        steps.push(move.step);
        return answer;
      };
      await app.command('connect', agent.id, '--model', MODEL, ...connectFlags);
      const run = await runAgent(agent, app, task.folder, PROMPT);
      await test.info().attach('output', { body: `${run.stdout}\n${run.stderr}` });
      return { ...run, steps, done: task.isDone(run) };
    });
  },
});
