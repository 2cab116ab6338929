import type { JsonObject } from '../json';
import type { Effort, TranslationTarget } from '../translation';
import { stringifyExact } from './exact-json';
import { flagAt, malformed, numberAt, optional, untranslatable } from './fields';
import { History } from './history';
import type { Part } from './parts';
import { Toolbox } from './toolbox';

export type ToolChoice = 'auto' | 'none' | 'required' | { name: string; namespace?: string };

/** Without a schema, any JSON object will do. */
export interface OutputFormat {
  schema?: JsonObject;
  name?: string;
  description?: string;
  strict?: boolean;
}

/** What the two APIs ask for in different words. */
export interface Settings {
  maxTokens?: number;
  stop?: string[];
  effort?: Effort;
  /** The level that this API takes when none is named, and that its clients send to any model. */
  usualEffort?: Effort;
  format?: OutputFormat;
  toolChoice?: ToolChoice;
  parallelCalls?: boolean;
  /** Chat fields to send as they are. */
  fields?: JsonObject;
}

const SAMPLING_FIELDS = ['temperature', 'top_p', 'top_k', 'min_p', 'seed', 'frequency_penalty', 'presence_penalty'];
const EFFORTS = new Map<string, Effort>([
  ['none', 'off'],
  ['minimal', 'low'],
  ['low', 'low'],
  ['medium', 'medium'],
  ['high', 'high'],
  ['xhigh', 'xhigh'],
  ['max', 'xhigh'],
]);
const MAX_NOTES = 20;

/** The chat request that a translator fills in. */
export class ChatDraft {
  readonly history: History;
  readonly tools = new Toolbox();
  readonly notes = new Set<string>();
  private leftOutTools = false;

  constructor(readonly target: TranslationTarget) {
    this.history = new History(target.dialect);
  }

  note(sentence: string): void {
    if (this.notes.size < MAX_NOTES) this.notes.add(sentence);
  }

  leaveOut(what: string, name: string): void {
    this.note(`Left out the ${what} \`${name.slice(0, 80)}\`, which this backend's chat route cannot take.`);
  }

  leaveOutTool(type: string): void {
    this.leftOutTools = true;
    this.leaveOut('hosted tool', type);
  }

  /** The model is told of the gap, or it would answer as if it had seen everything. */
  missingPart(type: string): Part {
    this.leaveOut('content of type', type);
    return `[Content of type "${type}" is missing here: this model cannot be given it.]`;
  }

  file(filename: string, dataUrl: string): Part {
    if (!this.target.dialect.readsFiles) return this.missingPart('file');
    return { type: 'file', file: { filename, file_data: dataUrl } };
  }

  effort(word: string): Effort | undefined {
    if (!EFFORTS.has(word)) this.leaveOut('effort', word);
    return EFFORTS.get(word);
  }

  /** `request` gives the fields that have the same name in every API. */
  encode(request: JsonObject, settings: Settings): string {
    const { model, dialect, askUsage } = this.target;
    const responseFormat = settings.format && this.responseFormat(settings.format);
    const messages = this.history.messages();
    if (messages.length === 0) throw malformed('The request holds no message to answer.');
    const stream = optional(flagAt, request.stream, 'stream');
    const body: JsonObject = {
      model,
      messages,
      ...this.toolFields(settings),
      [dialect.maxTokensField]: settings.maxTokens,
      stop: settings.stop?.length ? settings.stop : undefined,
      response_format: responseFormat,
      ...settings.fields,
      stream,
      stream_options: stream && askUsage ? { include_usage: true } : undefined,
    };
    for (const field of SAMPLING_FIELDS) body[field] = optional(numberAt, request[field], field);
    const forced = body.tool_choice === 'required' || typeof body.tool_choice === 'object';
    const effort = forced && dialect.forcedToolNeedsThinkingOff ? 'off' : settings.effort;
    if (effort) Object.assign(body, this.effortFields(effort, settings.usualEffort, body.tools !== undefined));
    for (const field of dialect.refusedFields(model)) {
      if (body[field] !== undefined) this.leaveOut('field', field);
      body[field] = undefined;
    }
    return stringifyExact(body);
  }

  /** Some chat templates refuse a level, so an engine is sent only one that the user chose. */
  private effortFields(effort: Effort, usual: Effort | undefined, hasTools: boolean): JsonObject {
    const { dialect, model } = this.target;
    const fields = dialect.effortFields({ effort, model, hasTools });
    if (Object.keys(fields).length > 0 || effort === 'off' || effort === usual) return fields;
    if (dialect.takesEffortLevel) return { reasoning_effort: effort === 'xhigh' ? 'high' : effort };
    this.leaveOut('effort', effort);
    return {};
  }

  /** Backends refuse an empty list of tools, and a choice without one. */
  private toolFields({ toolChoice, parallelCalls }: Settings): JsonObject {
    const tools = this.tools.offered();
    const choice =
      typeof toolChoice === 'object' ? this.namedChoice(toolChoice.name, toolChoice.namespace) : toolChoice;
    if (tools.length === 0) {
      if (choice === 'required') throw this.impossibleChoice('a tool');
      return {};
    }
    const { dialect, model } = this.target;
    if (dialect.ignoresToolChoice && choice && choice !== 'auto')
      this.note('This backend ignores `tool_choice`, so the model chose for itself.');
    return { tools, tool_choice: choice, parallel_tool_calls: parallelCalls, ...dialect.fieldsForTools?.(model) };
  }

  private namedChoice(clientName: string, namespace?: string): JsonObject {
    const name = this.tools.find(clientName, namespace);
    if (!name) throw this.impossibleChoice(`the tool \`${clientName}\``);
    return { type: 'function', function: { name } };
  }

  private impossibleChoice(wanted: string): Error {
    return this.leftOutTools
      ? untranslatable('`tool_choice`', `it demands ${wanted}, and hosted tools are left out`)
      : malformed(`\`tool_choice\` demands ${wanted}, which \`tools\` does not declare.`);
  }

  private responseFormat({ schema, name = 'answer', description, strict }: OutputFormat): JsonObject {
    if (!schema) return { type: 'json_object' };
    if (this.target.dialect.structuredOutput === 'json_schema') {
      return { type: 'json_schema', json_schema: { name, description, schema, strict } };
    }
    this.history.instruct(`Answer with one JSON object that fits this JSON Schema:\n${stringifyExact(schema)}`);
    this.note('This backend cannot enforce a JSON schema, so the schema went into the prompt.');
    return { type: 'json_object' };
  }
}
