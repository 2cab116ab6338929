import { parseObject } from '../json';

/** A call's arguments as the text of a JSON object. What a model wrote instead of one is wrapped, not mended. */
export function objectArguments(text: string): string {
  if (parseObject(text)) return text;
  return text.trim() === '' ? '{}' : JSON.stringify({ invalid_arguments: text });
}
