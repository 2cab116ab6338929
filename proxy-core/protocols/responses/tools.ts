import { asObject, asString, type JsonObject } from '../json';
import type { ChatDraft, ToolChoice } from '../pivot/draft';
import { eachObject, flagAt, nameAt, objectAt, optional, stringAt, untranslatable } from '../pivot/fields';
import { joinText } from '../pivot/parts';
import { CUSTOM_PARAMETERS } from './custom-input';

export const TOOL_SEARCH = 'tool_search';

/** Returns the chat names of the tools that it added. A deferred tool is offered at once. */
export function readTools(list: unknown, listPath: string, draft: ChatDraft, group?: JsonObject): string[] {
  const namespace = group && asString(group.name);
  const added: string[] = [];
  eachObject(list, listPath, (tool, path) => {
    const type = nameAt(tool.type, `${path}.type`);
    const searches = type === TOOL_SEARCH && tool.execution === 'client';
    if (type === 'namespace') {
      nameAt(tool.name, `${path}.name`);
      added.push(...readTools(tool.tools, `${path}.tools`, draft, tool));
    } else if (type === 'function' || type === 'custom' || searches) {
      const name = searches ? TOOL_SEARCH : nameAt(tool.name, `${path}.name`);
      // A namespace may describe itself at length, so only its first tool repeats that.
      const preface = added.length === 0 ? asString(group?.description) : '';
      const description = joinText(preface, stringAt(tool.description ?? '', `${path}.description`));
      if (type === 'custom') {
        draft.tools.add({ name, namespace, form: 'custom' }, customDefinition(description, asObject(tool.format)));
      } else {
        const parameters = optional(objectAt, tool.parameters, `${path}.parameters`);
        const strict = optional(flagAt, tool.strict, `${path}.strict`);
        const form = searches ? 'search' : 'function';
        draft.tools.add({ name, namespace, form }, { description: description || undefined, parameters, strict });
      }
      added.push(draft.tools.chatName(name, namespace));
    } else {
      draft.leaveOutTool(type);
    }
  });
  return added;
}

/** Chat cannot enforce a grammar, so the model gets to read it. */
function customDefinition(description: string, { syntax, definition }: JsonObject) {
  const grammar = asString(definition) && `\`input\` must follow this ${asString(syntax)} grammar:\n${definition}`;
  const usage = joinText("Here, pass the tool's raw text as the JSON string `input`.", grammar);
  return { description: joinText(description, usage), parameters: CUSTOM_PARAMETERS };
}

export function readToolChoice(value: unknown, draft: ChatDraft): ToolChoice | undefined {
  if (value === 'auto' || value === 'none' || value === 'required') return value;
  const choice = optional(objectAt, value, 'tool_choice');
  if (!choice) return undefined;
  const type = nameAt(choice.type, 'tool_choice.type');
  if (type === 'function' || type === 'custom') {
    return { name: nameAt(choice.name, 'tool_choice.name'), namespace: asString(choice.namespace) || undefined };
  }
  if (type !== 'allowed_tools') throw untranslatable('`tool_choice`', `it demands the hosted tool \`${type}\``);

  const allowed = new Set<string | undefined>();
  eachObject(choice.tools, 'tool_choice.tools', (tool) => {
    allowed.add(draft.tools.find(asString(tool.name ?? tool.type), asString(tool.namespace) || undefined));
  });
  draft.tools.offerOnly(allowed);
  return choice.mode === 'required' ? 'required' : 'auto';
}
