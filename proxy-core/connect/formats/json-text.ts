import type { Node } from 'jsonc-parser';

const GAP = String.raw`(?:\s|//[^\r\n]*(?![^\r\n])|/\*(?:[^*]|\*(?!/))*\*/)*`;
const NEXT_COMMA = new RegExp(`^${GAP},`);

const endOf = (node: Node): number => node.offset + node.length;
const splice = (text: string, start: number, end: number, inserted = ''): string =>
  text.slice(0, start) + inserted + text.slice(end);

/**
 * Single edits of JSON text, in the text's own indentation and line endings. Each returns the new text.
 * jsonc-parser's `modify` would reformat the neighbours, and drops the comments beside what it removes.
 */
export class JsonText {
  private readonly newline: string;
  private readonly indent: string;

  constructor(private readonly text: string) {
    this.newline = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
    this.indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  }

  /** For a text that is blank or holds only comments. */
  withEmptyObject(): string {
    return `${this.text}${/[^\r\n]$/.test(this.text) ? this.newline : ''}{}${this.newline}`;
  }

  replace(node: Node, value: unknown): string {
    return splice(this.text, node.offset, endOf(node), JSON.stringify(value));
  }

  /** Adds a last member to an array or, with a name, to an object. */
  append(parent: Node, value: unknown, name?: string): string {
    const label = name === undefined ? '' : `${JSON.stringify(name)}: `;
    const last = parent.children?.at(-1);
    const close = endOf(parent) - 1;
    if (last && !this.startsLine(close)) {
      return splice(this.text, endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`);
    }

    const outer = this.indentAt(parent.offset);
    const inner = last && this.startsLine(last.offset) ? this.indentAt(last.offset) : outer + this.indent;
    const member = `\n${label}${JSON.stringify(value, null, this.indent)}`.replaceAll('\n', this.newline + inner);
    if (!this.startsLine(close)) return splice(this.text, close, close, member + this.newline + outer);

    const at = this.breakBefore(close);
    if (!last) return splice(this.text, at, at, member);
    if (this.commaAfter(last) !== undefined) return splice(this.text, at, at, `${member},`);
    return splice(splice(this.text, at, at, member), endOf(last), endOf(last), ',');
  }

  remove(parent: Node, member: Node): string {
    const members = parent.children ?? [];
    const previous = members[members.indexOf(member) - 1];
    const ownComma = this.commaAfter(member);
    const comma = ownComma ?? (previous && this.commaAfter(previous));

    const end = endOf(member);
    const fillsLine = this.startsLine(member.offset) && /^[ \t]*,?[ \t]*[\r\n]/.test(this.text.slice(end));
    const start = fillsLine
      ? this.breakBefore(member.offset)
      : member.offset - Number(this.text.endsWith(', ', member.offset));
    const without = splice(this.text, start, end);

    const at = ownComma === undefined ? comma : ownComma - (end - start);
    const tidied = at === undefined ? without : splice(without, at, at + 1);
    const emptied = /^([{[])\s+([}\]])/;
    return tidied.slice(0, parent.offset) + tidied.slice(parent.offset).replace(emptied, '$1$2');
  }

  private commaAfter(member: Node): number | undefined {
    const match = NEXT_COMMA.exec(this.text.slice(endOf(member)));
    return match ? endOf(member) + match[0].length - 1 : undefined;
  }

  private lineStart(offset: number): number {
    return Math.max(this.text.lastIndexOf('\n', offset), this.text.lastIndexOf('\r', offset)) + 1;
  }

  /** Where the line before that of `offset` ends. */
  private breakBefore(offset: number): number {
    const start = this.lineStart(offset);
    return start - (this.text.endsWith('\r\n', start) ? 2 : 1);
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.lineStart(offset), offset))?.[0] ?? '';
  }

  private startsLine(offset: number): boolean {
    return this.lineStart(offset) + this.indentAt(offset).length === offset;
  }
}
