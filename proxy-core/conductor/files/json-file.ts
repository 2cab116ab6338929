import { readFileSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import writeFileAtomic from 'write-file-atomic';

export function readJson(path: string): unknown {
  const text = new TextDecoder().decode(readFileSync(path));
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (!error) return value;
  throw new Error(`${printParseErrorCode(error.error)} on line ${text.slice(0, error.offset).split('\n').length}`);
}

export function writeJson(path: string, value: unknown): void {
  writeFileAtomic.sync(path, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
}
