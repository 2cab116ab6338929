import { sseData } from '../protocols/sse';

export { DONE } from '../protocols/sse';

const HEAD = { id: 'c1', object: 'chat.completion.chunk', created: 1, model: 'm' };

export function delta(fields: object, finishReason: string | null = null): string {
  return sseData({ ...HEAD, choices: [{ index: 0, delta: fields, finish_reason: finishReason }] });
}

export const finish = (reason: string): string => delta({}, reason);

export function toolCall(index: number, id: string, name: string, args: string): string {
  return delta({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: args } }] });
}

export function usageOf(prompt: number, completion: number, more: object = {}): object {
  return { prompt_tokens: prompt, completion_tokens: completion, total_tokens: prompt + completion, ...more };
}

export function usageFrame(prompt: number, completion: number, more: object = {}): string {
  return sseData({ ...HEAD, choices: [], usage: usageOf(prompt, completion, more) });
}

export function completion(message: object, finishReason = 'stop', usage: object = usageOf(10, 2)): object {
  const choice = { index: 0, message: { role: 'assistant', content: null, ...message }, finish_reason: finishReason };
  return { ...HEAD, object: 'chat.completion', choices: [choice], usage };
}
