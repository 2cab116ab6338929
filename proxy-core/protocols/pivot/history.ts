import type { JsonObject } from '../json';
import type { ChatDialect } from '../translation';
import { contentOf, isAttachment, joinText, type Part, textOf } from './parts';

interface Call {
  id: string;
  name: string;
  arguments: string;
  result?: Part[];
}

/** What the assistant said in one go, and all that the user's side sent before it spoke again. */
interface Exchange {
  reasoning: string;
  text: string;
  calls: Call[];
  /** Undefined until a user's message arrives. */
  reply?: Part[];
  /** Whether the assistant's turn is over. */
  closed: boolean;
}

const NO_RESULT = 'This call returned no result.';

/**
 * Builds chat messages that the strictest backend accepts: one leading system message, turns that alternate, and each
 * call followed by one result. A turn never depends on later ones, so a longer history keeps its prefix.
 */
export class History {
  /** Every call id so far, the client's and their replacements. */
  readonly callIds = new Set<string>();
  private systemText = '';
  private readonly exchanges: Exchange[] = [];
  /** By the client's id, the calls of the latest turn that used it. */
  private readonly callsById = new Map<string, { exchange: Exchange; calls: Call[] }>();

  constructor(private readonly dialect: ChatDialect) {}

  /** Many templates refuse a later system message, and moving it to the top would change the prefix. */
  system(parts: Part[]): void {
    if (this.exchanges.length > 0 || parts.some(isAttachment)) this.user(parts);
    else this.instruct(textOf(parts));
  }

  /** Adds to the leading system message at any point. */
  instruct(text: string): void {
    this.systemText = joinText(this.systemText, text);
  }

  user(parts: Part[]): void {
    const exchange = this.exchanges.at(-1) ?? this.open();
    exchange.closed = true;
    exchange.reply ??= [];
    for (const part of parts) exchange.reply.push(part);
  }

  reasoning(text: string): void {
    const exchange = this.speaking();
    exchange.reasoning = joinText(exchange.reasoning, text);
  }

  assistant(text: string): void {
    const exchange = this.speaking();
    exchange.text = joinText(exchange.text, text);
  }

  call(clientId: string, name: string, args: string): void {
    const exchange = this.speaking();
    const call: Call = { id: this.uniqueId(clientId), name, arguments: args, result: undefined };
    exchange.calls.push(call);
    const namesakes = this.callsById.get(clientId);
    if (namesakes?.exchange === exchange) namesakes.calls.push(call);
    else this.callsById.set(clientId, { exchange, calls: [call] });
  }

  result(clientId: string, parts: Part[]): void {
    const waiting = this.callsById.get(clientId);
    const call = waiting?.calls.shift();
    if (waiting && call) {
      call.result = parts;
      waiting.exchange.closed = true;
    } else {
      // Its call was compacted away or is already answered, so a tool message would be refused.
      this.user([`Result of the tool call ${clientId}:`, ...parts]);
    }
  }

  /** Whether the last word is the assistant's text. */
  get endsMidAnswer(): boolean {
    const last = this.exchanges.at(-1);
    return last !== undefined && !last.closed && last.text !== '' && last.calls.length === 0;
  }

  messages(): JsonObject[] {
    const messages: JsonObject[] = this.systemText ? [{ role: 'system', content: this.systemText }] : [];
    let userParts: Part[] | undefined;
    const endUserTurn = () => userParts && messages.push({ role: 'user', content: contentOf(userParts) });
    for (const exchange of this.exchanges) {
      // Backends refuse an assistant message with neither text nor calls.
      if (exchange.text || exchange.calls.length > 0) {
        endUserTurn();
        messages.push(this.assistantMessage(exchange));
        for (const call of exchange.calls) messages.push(toolMessage(call));
        userParts = attachmentsOf(exchange.calls);
      }
      if (exchange.reply) userParts = userParts ? userParts.concat(exchange.reply) : exchange.reply;
    }
    endUserTurn();
    return messages;
  }

  private speaking(): Exchange {
    const last = this.exchanges.at(-1);
    return last && !last.closed ? last : this.open();
  }

  private open(): Exchange {
    const exchange: Exchange = { reasoning: '', text: '', calls: [], reply: undefined, closed: false };
    this.exchanges.push(exchange);
    return exchange;
  }

  private uniqueId(clientId: string): string {
    let id = clientId.length > (this.dialect.maxCallIdLength ?? Number.POSITIVE_INFINITY) ? '' : clientId;
    for (let serial = this.callIds.size; id === '' || this.callIds.has(id); serial++) id = `call_${serial}`;
    this.callIds.add(id);
    if (id !== clientId) this.callIds.add(clientId);
    return id;
  }

  private assistantMessage({ reasoning, text, calls }: Exchange): JsonObject {
    const message: JsonObject = { role: 'assistant', content: text || null };
    if (reasoning || this.dialect.requiresReasoning) {
      for (const field of this.dialect.reasoningFields) message[field] = reasoning;
    }
    if (calls.length > 0) message.tool_calls = calls.map(toolCall);
    return message;
  }
}

function toolCall(call: Call): JsonObject {
  return { id: call.id, type: 'function', function: { name: call.name, arguments: call.arguments } };
}

function toolMessage({ id, result = [NO_RESULT] }: Call): JsonObject {
  const text = textOf(result);
  const content = result.some(isAttachment) ? joinText(text, 'The attachments follow in the next message.') : text;
  return { role: 'tool', tool_call_id: id, content };
}

/** A tool message holds only text, so a result's images open the user turn that follows. */
function attachmentsOf(calls: Call[]): Part[] | undefined {
  let parts: Part[] | undefined;
  for (const { id, name, result } of calls) {
    if (!result?.some(isAttachment)) continue;
    parts = (parts ?? []).concat(`Attached to the result of ${name} (${id}):`, result.filter(isAttachment));
  }
  return parts;
}
