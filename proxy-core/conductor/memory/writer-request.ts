import type { Target } from '../../backends/target';
import type { Mode } from '../../contract/switches';
import { asObject, type JsonObject } from '../../protocols/json';
import { parseExact } from '../../protocols/pivot/exact-json';
import { runtimeNote } from '../chat-request';
import type { ConductedTurn } from '../conducted-turn';
import { modelId } from '../extra-request';
import { wholeCharacters } from '../text/excerpts';
import { CHARACTERS_PER_TOKEN, estimateTokens } from '../text/tokens';
import { thinkingOff } from '../thinking';
import { readTurnFacts } from '../turn-facts';
import { userWords } from '../user-words';
import type { Shelf } from './shelf';

export const WRITER_OUTPUT_TOKENS = 1024;

/** A conversation as its last turn left it. */
export interface Conversation {
  conducted: ConductedTurn;
  /** Of the memory group, on that turn. */
  mode: Mode;
  shelf: Shelf;
  /** The request as the backend got it. */
  body: Buffer;
  answer: string;
}

export interface WriterRequest {
  request: JsonObject;
  /** An estimate. */
  promptTokens: number;
}

/**
 * The conversation as it was last sent, which an engine still has in its cache, then the answer and the `task`. One
 * with attachments, or beyond the backend's limit, is cut down to the end of its dialogue. Undefined if no end fits.
 */
export function writerRequest(
  target: Target,
  { conducted, body, answer }: Conversation,
  task: string,
): WriterRequest | undefined {
  const { backend, kind } = target;
  const sent = asObject(parseExact(body.toString()));
  const facts = readTurnFacts(sent);
  const history = [...facts.messages, ...(answer.trim() ? [{ role: 'assistant', content: answer }] : [])];
  const asking = runtimeNote(task);

  const build = (messages: JsonObject[], tools: unknown): WriterRequest => {
    const off = thinkingOff(target, Boolean(tools));
    const template = { ...asObject(sent.chat_template_kwargs), ...asObject(off.chat_template_kwargs) };
    const request = {
      model: modelId(target),
      messages,
      ...(tools ? { tools, tool_choice: 'none' } : {}),
      ...off,
      ...(off.chat_template_kwargs ? { chat_template_kwargs: template } : {}),
      [kind.dialect.maxTokensField]: WRITER_OUTPUT_TOKENS,
    };
    return { request, promptTokens: estimateTokens(JSON.stringify([messages, tools]).length) };
  };

  const whole = build([...history, { role: 'user', content: asking }], facts.tools.size > 0 ? sent.tools : undefined);
  if (!conducted.hasAttachments && whole.promptTokens <= backend.writer_prompt_tokens) return whole;

  const dialogue = history
    .filter((message) => (message.role === 'user' || message.role === 'assistant') && userWords(message))
    .map((message) => `${message.role}: ${userWords(message)}`)
    .join('\n\n');
  // Escapes make the JSON longer than its text, so the room is found by shrinking.
  for (let room = backend.writer_prompt_tokens * CHARACTERS_PER_TOKEN - asking.length; room > 200; room *= 0.9) {
    const end = wholeCharacters(dialogue.slice(-room));
    const shortened = build([{ role: 'user', content: `${end}\n\n${asking}` }], undefined);
    if (shortened.promptTokens <= backend.writer_prompt_tokens) return shortened;
  }
  return undefined;
}
