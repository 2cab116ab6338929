import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { ConnectError } from '../connect-error';
import { isTable, sameValue } from '../document';
import type { Format } from './format';
import { JsonText } from './json-text';

/** JSON, with comments and trailing commas. */
export const json: Format = {
  parse(text) {
    const root = treeOf(text);
    if (root && root.type !== 'object') throw new ConnectError('it does not hold a JSON object');
    return root ? getNodeValue(root) : {};
  },

  patch(text, document) {
    let patched = treeOf(text) ? text : new JsonText(text).withEmptyObject();
    for (;;) {
      const root = treeOf(patched);
      const next = root && firstEdit(new JsonText(patched), root, document);
      if (next === undefined) return patched;
      patched = next;
    }
  },
};

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root;
  const reason = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new ConnectError(`it is not valid JSON (${reason} on line ${text.slice(0, first.offset).split('\n').length})`);
}

/** The text one edit closer to `wanted`, or undefined when `node` is there already. */
function firstEdit(text: JsonText, node: Node, wanted: unknown): string | undefined {
  if (sameValue(getNodeValue(node), wanted)) return undefined;
  const members = node.children ?? [];

  if (node.type === 'object' && isTable(wanted)) {
    // Of a repeated name the last counts, here as in JSON.parse.
    const properties = new Map<string, Node>(members.map((member) => [member.children?.[0]?.value, member]));
    for (const [name, value] of Object.entries(wanted)) {
      const present = properties.get(name)?.children?.[1];
      const edited = present ? firstEdit(text, present, value) : text.append(node, value, name);
      if (edited !== undefined) return edited;
    }
    const unwanted = [...properties].find(([name]) => !Object.hasOwn(wanted, name));
    return unwanted && text.remove(node, unwanted[1]);
  }

  if (node.type === 'array' && Array.isArray(wanted)) {
    const index = members.findIndex((member, at) => !sameValue(getNodeValue(member), wanted[at]));
    const member = members[index];
    if (!member) return text.append(node, wanted[members.length]);
    return members.length > wanted.length ? text.remove(node, member) : firstEdit(text, member, wanted[index]);
  }

  return text.replace(node, wanted);
}
