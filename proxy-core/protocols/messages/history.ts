import { asString, type JsonObject } from '../json';
import type { ChatDraft } from '../pivot/draft';
import { stringifyExact } from '../pivot/exact-json';
import { eachObject, eachPart, malformed, nameAt, objectAt, stringAt, untranslatable } from '../pivot/fields';
import { isAttachment, type Part } from '../pivot/parts';

// Claude Code opens its system text with this line, which differs between requests and would defeat a prefix cache.
const BILLING_LINE = /^x-anthropic-billing-header:.*\n*/;

export function readHistory(request: JsonObject, draft: ChatDraft): void {
  const system = readContent(request.system ?? '', 'system', draft);
  draft.history.system(system.map((part) => (isAttachment(part) ? part : part.replace(BILLING_LINE, ''))));

  eachObject(request.messages, 'messages', ({ role, content }, path) => {
    const contentPath = `${path}.content`;
    if (role === 'user') eachPart(content, contentPath, (block, at) => readUserBlock(block, at, draft));
    else if (role === 'assistant') eachPart(content, contentPath, (block, at) => readAssistantBlock(block, at, draft));
    else if (role === 'system') draft.history.system(readContent(content, contentPath, draft));
    else throw malformed(`\`${path}.role\` must be "user", "assistant" or "system".`);
  });
}

function readUserBlock(block: JsonObject, path: string, draft: ChatDraft): void {
  if (block.type !== 'tool_result') {
    draft.history.user(readBlock(block, path, draft));
    return;
  }
  const parts = readContent(block.content ?? '', `${path}.content`, draft);
  if (block.is_error || block.status === 'failed') parts.unshift('The tool reported an error.');
  draft.history.result(stringAt(block.tool_use_id, `${path}.tool_use_id`), parts);
}

function readAssistantBlock(block: JsonObject, path: string, draft: ChatDraft): void {
  const { history, tools } = draft;
  if (block.type === 'text') {
    history.assistant(stringAt(block.text, `${path}.text`));
  } else if (block.type === 'thinking') {
    history.reasoning(stringAt(block.thinking, `${path}.thinking`));
  } else if (block.type === 'tool_use') {
    const name = tools.chatName(stringAt(block.name, `${path}.name`));
    const input = objectAt(block.input ?? {}, `${path}.input`);
    history.call(stringAt(block.id, `${path}.id`), name, stringifyExact(input));
  } else if (block.type === 'compaction') {
    history.assistant(asString(block.content));
  } else {
    draft.leaveOut('content of type', nameAt(block.type, `${path}.type`));
  }
}

function readContent(content: unknown, path: string, draft: ChatDraft): Part[] {
  if (typeof content === 'string') return [content];
  const parts: Part[] = [];
  eachPart(content, path, (block, at) => parts.push(...readBlock(block, at, draft)));
  return parts;
}

function readBlock(block: JsonObject, path: string, draft: ChatDraft): Part[] {
  switch (block.type) {
    case 'text':
      return [stringAt(block.text, `${path}.text`)];
    case 'image':
      return [{ type: 'image_url', image_url: { url: readSourceUrl(block.source, `${path}.source`) } }];
    case 'document':
      return [asString(block.title), asString(block.context), ...readDocument(block, `${path}.source`, draft)];
    case 'search_result':
      return [asString(block.title), asString(block.source), ...readContent(block.content, `${path}.content`, draft)];
    case 'tool_reference':
      return [`The tool ${draft.tools.chatName(nameAt(block.tool_name, `${path}.tool_name`))} can now be called.`];
    default:
      return [draft.missingPart(nameAt(block.type, `${path}.type`))];
  }
}

function readDocument(block: JsonObject, path: string, draft: ChatDraft): Part[] {
  const source = objectAt(block.source, path);
  if (source.type === 'text') return [stringAt(source.data, `${path}.data`)];
  if (source.type === 'content') return readContent(source.content, `${path}.content`, draft);
  if (source.type === 'url') return [draft.missingPart('document URL')];
  return [draft.file('document.pdf', readSourceUrl(source, path))];
}

function readSourceUrl(value: unknown, path: string): string {
  const source = objectAt(value, path);
  if (source.type === 'url') return stringAt(source.url, `${path}.url`);
  if (source.type === 'file') throw untranslatable(`\`${path}.file_id\``, 'it names a file that Anthropic stores');
  if (source.type !== 'base64') throw malformed(`\`${path}.type\` must be "base64" or "url".`);
  return `data:${stringAt(source.media_type, `${path}.media_type`)};base64,${stringAt(source.data, `${path}.data`)}`;
}
