import { asString, type JsonObject } from '../../../protocols/json';
import type { Call } from '../../guard';
import { argumentsOf } from './arguments';
import { type Command, readCommands } from './shell';

export interface FileWrite {
  path: string;
  /** Only when the call holds the whole file. */
  content?: string;
}

const PATH_KEYS = ['path', 'file_path', 'filePath', 'filename', 'file'];
const CONTENT_KEYS = ['content', 'contents', 'file_text', 'text'];
const EDIT_KEYS = ['new_string', 'newString', 'new_str', 'newText', 'edits'];
const PATCHED_FILE = /^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)$/gm;

// Clients name their tools freely, so a call is known by its arguments.

export function commandsOf(call: Call): Command[] {
  const { command, cmd } = argumentsOf(call) ?? {};
  const script = command ?? cmd;
  return readCommands(Array.isArray(script) ? script.map(shellQuoted).join(' ') : asString(script));
}

/** The files that a call writes by naming them, as opposed to through a shell. */
export function writesOf(call: Call): FileWrite[] {
  const given = argumentsOf(call) ?? { input: call.arguments };
  const path = firstString(given, PATH_KEYS);
  const content = firstString(given, CONTENT_KEYS);
  if (path && (content !== undefined || EDIT_KEYS.some((key) => key in given))) return [{ path, content }];
  const patch = firstString(given, ['input', 'patch', 'patchText']) ?? '';
  return [...patch.matchAll(PATCHED_FILE)].map(([, patched = '']) => ({ path: patched.trim() }));
}

export function pathsWrittenBy({ program, operands, outputs }: Command): string[] {
  const paths = operands.filter((operand) => !operand.startsWith('-'));
  const named = ['tee', 'touch', 'mkdir'].includes(program) ? paths : [];
  const destination = ['cp', 'mv'].includes(program) ? paths.slice(-1) : [];
  return [...outputs, ...named, ...destination].filter((path) => !path.startsWith('/dev/'));
}

function firstString(given: JsonObject, keys: string[]): string | undefined {
  return keys.map((key) => given[key]).find((value) => typeof value === 'string');
}

const shellQuoted = (word: unknown) => `'${asString(word).replaceAll("'", "'\\''")}'`;
