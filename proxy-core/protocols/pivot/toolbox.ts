import { sha256 } from '../../base/sha256';
import type { JsonObject } from '../json';

/** A tool as the client knows it. `form` is how its calls go back: JSON, free text, or Codex's tool search. */
export interface ToolIdentity {
  name: string;
  namespace?: string;
  form: 'function' | 'custom' | 'search';
}

export interface ToolDefinition {
  description?: string;
  parameters?: JsonObject;
  strict?: boolean;
}

const CHAT_NAME = /^[\w-]{1,64}$/;
const NO_PARAMETERS = { type: 'object', properties: {} };

/** Offers every kind of tool as a chat function, and maps the model's calls back. */
export class Toolbox {
  /** Both by chat name. */
  private readonly identities = new Map<string, ToolIdentity>();
  private readonly definitions = new Map<string, JsonObject>();

  /** A tool that is declared again keeps its place. */
  add(identity: ToolIdentity, { description, parameters = NO_PARAMETERS, strict }: ToolDefinition): void {
    const name = this.chatName(identity.name, identity.namespace);
    this.identities.set(name, identity);
    const offered = { name, description, parameters, strict: strict || undefined };
    this.definitions.set(name, { type: 'function', function: offered });
  }

  /** Chat has no namespaces and takes fewer names. One that does not fit, or is taken, ends in a digest. */
  chatName(name: string, namespace?: string): string {
    const joined = namespace ? `${namespace}__${name}` : name;
    const holder = this.identities.get(joined);
    if (holder ? holder.name === name && holder.namespace === namespace : CHAT_NAME.test(joined)) return joined;
    const digest = sha256(`${namespace}\n${name}`);
    return `${joined.replace(/[^\w-]/g, '_').slice(0, 55)}_${digest.slice(0, 8)}`;
  }

  /** The chat name of a declared tool. Prompts and `tool_choice` often leave the namespace out. */
  find(name: string, namespace?: string): string | undefined {
    const exact = this.chatName(name, namespace);
    if (this.identities.has(exact)) return exact;
    const namesakes = [...this.identities].filter(([, identity]) => identity.name === name);
    return namesakes.length === 1 ? namesakes[0]?.[0] : undefined;
  }

  /** A call to a tool that nobody declared passes as it is, for the client to answer with its own error. */
  identify(chatName: string): ToolIdentity {
    const declared = this.identities.get(chatName) ?? this.identities.get(this.find(chatName) ?? '');
    return declared ?? { name: chatName, form: 'function' };
  }

  /** Whether this may be only the first piece of a declared tool's name. */
  begins(chatName: string): boolean {
    return [...this.identities.keys()].some((name) => name !== chatName && name.startsWith(chatName));
  }

  offerOnly(chatNames: ReadonlySet<string | undefined>): void {
    for (const name of this.definitions.keys()) if (!chatNames.has(name)) this.definitions.delete(name);
  }

  offered(): JsonObject[] {
    return [...this.definitions.values()];
  }
}
