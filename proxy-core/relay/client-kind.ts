import type { IncomingHttpHeaders } from 'node:http';
import type { JsonBody } from '../protocols/json-body';

const BY_USER_AGENT: readonly [RegExp, string][] = [
  [/^opencode\//i, 'opencode'],
  [/^codex[_-]/i, 'codex'],
  [/^claude-(cli|code)\//i, 'claude-code'],
  [/^QwenCode\//i, 'qwen-code'],
  [/^pi-coding-agent/i, 'pi'],
  [/open-?webui|aiohttp/i, 'open-webui'],
  [/^(Async)?OpenAI\//, 'openai-sdk'],
  [/^(Async)?Anthropic\//, 'anthropic-sdk'],
  [/^curl\//, 'curl'],
];

const OPENING_BYTES = 1024;

/** The ledger's name for the program that sent a request. */
export function clientKindOf(headers: IncomingHttpHeaders, body?: JsonBody): string {
  const userAgent = headers['user-agent'] ?? '';
  const kind = BY_USER_AGENT.find(([pattern]) => pattern.test(userAgent))?.[1] ?? 'other';
  // Left to itself, pi sends its SDK's User-Agent, and names itself only in its system prompt.
  if (kind.endsWith('-sdk') && body?.opening(OPENING_BYTES).includes('operating inside pi')) return 'pi';
  return headers.referer?.includes('/dashboard/') ? 'dashboard' : kind;
}
