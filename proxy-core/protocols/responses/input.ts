import { asArray, asObject, asString, type JsonObject } from '../json';
import { objectArguments } from '../pivot/arguments';
import type { ChatDraft } from '../pivot/draft';
import { stringifyExact } from '../pivot/exact-json';
import { eachObject, eachPart, malformed, nameAt, stringAt, untranslatable } from '../pivot/fields';
import { isAttachment, type Part, textOf } from '../pivot/parts';
import { wrapInput } from './custom-input';
import { readTools, TOOL_SEARCH } from './tools';

export function readInput(request: JsonObject, draft: ChatDraft): void {
  draft.history.instruct(stringAt(request.instructions ?? '', 'instructions'));
  if (typeof request.input === 'string') draft.history.user([request.input]);
  else eachObject(request.input ?? [], 'input', (item, path) => readItem(item, path, draft));
}

function readItem(item: JsonObject, path: string, draft: ChatDraft): void {
  const { history } = draft;
  const type = item.type ?? (item.id && !item.role ? 'item_reference' : 'message');
  switch (type) {
    case 'message':
      readMessage(item, path, draft);
      break;
    case 'agent_message':
      history.user(readContent(item.content, `${path}.content`, draft));
      break;
    case 'reasoning':
      history.reasoning(plainText(item.content) || plainText(item.summary));
      break;
    case 'function_call':
      readCall(item, objectArguments(stringAt(item.arguments, `${path}.arguments`)), path, draft);
      break;
    case 'custom_tool_call':
      readCall(item, wrapInput(stringAt(item.input, `${path}.input`)), path, draft);
      break;
    case 'function_call_output':
    case 'custom_tool_call_output':
      history.result(stringAt(item.call_id, `${path}.call_id`), readContent(item.output, `${path}.output`, draft));
      break;
    case 'additional_tools':
      readTools(item.tools, `${path}.tools`, draft);
      break;
    case 'tool_search_call':
      if (item.call_id) readCall({ ...item, name: TOOL_SEARCH }, stringifyExact(asObject(item.arguments)), path, draft);
      break;
    case 'tool_search_output': {
      const found = readTools(item.tools, `${path}.tools`, draft).join(', ') || 'none';
      if (item.call_id) history.result(asString(item.call_id), [`Tools found, which can now be called: ${found}.`]);
      break;
    }
    case 'item_reference':
    case 'compaction':
    case 'compaction_trigger':
      throw untranslatable(`The \`${type}\` item at \`${path}\``, 'only a Responses server can resolve it');
    default:
      draft.leaveOut('item of type', nameAt(type, `${path}.type`));
  }
}

function readMessage({ role, content }: JsonObject, path: string, draft: ChatDraft): void {
  if (role !== 'user' && role !== 'assistant' && role !== 'system' && role !== 'developer') {
    throw malformed(`\`${path}.role\` must be "user", "assistant", "system" or "developer".`);
  }
  const parts = readContent(content, `${path}.content`, draft);
  if (role === 'assistant') {
    if (parts.some(isAttachment)) draft.leaveOut('attachment at', path);
    draft.history.assistant(textOf(parts));
  } else if (role === 'user') {
    draft.history.user(parts);
  } else {
    draft.history.system(parts);
  }
}

function readCall(item: JsonObject, args: string, path: string, { history, tools }: ChatDraft): void {
  const name = tools.chatName(stringAt(item.name, `${path}.name`), asString(item.namespace) || undefined);
  history.call(stringAt(item.call_id, `${path}.call_id`), name, args);
}

function plainText(parts: unknown): string {
  return textOf(asArray(parts).map((part) => asString(asObject(part).text)));
}

function readContent(content: unknown, path: string, draft: ChatDraft): Part[] {
  if (typeof content === 'string') return [content];
  const parts: Part[] = [];
  eachPart(content, path, (part, at) => parts.push(readPart(part, at, draft)));
  return parts;
}

function readPart(part: JsonObject, path: string, draft: ChatDraft): Part {
  if (part.file_id) throw untranslatable(`\`${path}.file_id\``, 'it names a file that a Responses server stores');
  switch (part.type) {
    case 'input_text':
    case 'output_text':
    case 'text':
      return stringAt(part.text, `${path}.text`);
    case 'refusal':
      return stringAt(part.refusal, `${path}.refusal`);
    case 'input_image': {
      // Chat's finest level is `high`.
      const detail = part.detail === 'original' ? 'high' : asString(part.detail) || undefined;
      return { type: 'image_url', image_url: { url: stringAt(part.image_url, `${path}.image_url`), detail } };
    }
    case 'input_file':
      if (part.file_url) return draft.missingPart('file URL');
      return draft.file(asString(part.filename) || 'document.pdf', stringAt(part.file_data, `${path}.file_data`));
    default:
      return draft.missingPart(nameAt(part.type, `${path}.type`));
  }
}
