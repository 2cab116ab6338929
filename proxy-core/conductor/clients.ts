import type { TurnFacts } from './guard';
import { messageText } from './turn-facts';

const HERMES_TOOLS = ['skill_view', 'skills_list', 'skill_manage', 'session_search', 'delegate_task'];
const NAMELESS = new Set(['openai-sdk', 'anthropic-sdk', 'other']);

/** Hermes sends only its SDK's User-Agent, and is known by its tools or its prompt. */
export function clientOf(byHeaders: string, { tools, messages: [first] }: TurnFacts): string {
  if (!NAMELESS.has(byHeaders)) return byHeaders;
  const prompt = first && first.role !== 'user' ? messageText(first) : '';
  const hermesTools = HERMES_TOOLS.filter((name) => tools.has(name));
  return hermesTools.length >= 2 || prompt.includes('You are Hermes Agent') ? 'hermes' : byHeaders;
}
