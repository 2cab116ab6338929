/** A piece of a message: text, or an attachment in the form that chat takes. */
export type Part = string | Attachment;

export type Attachment =
  | { type: 'image_url'; image_url: { url: string; detail?: string } }
  | { type: 'file'; file: { filename: string; file_data: string } };

export const isAttachment = (part: Part): part is Attachment => typeof part !== 'string';

export function joinText(before: string, text: string): string {
  return before && text ? `${before}\n\n${text}` : before || text;
}

export function textOf(parts: readonly Part[]): string {
  let text = '';
  for (const part of parts) if (!isAttachment(part)) text = joinText(text, part);
  return text;
}

/** Text alone is always one string: every template takes that, and clients regroup the same text between turns. */
export function contentOf(parts: readonly Part[]): string | object[] {
  if (!parts.some(isAttachment)) return textOf(parts);
  return parts.filter(Boolean).map((part) => (isAttachment(part) ? part : { type: 'text', text: part }));
}
