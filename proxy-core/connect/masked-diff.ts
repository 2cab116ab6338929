import { structuredPatch } from 'diff';
import { NO_KEY } from '../contract/connect';

const NAMED_SECRET =
  /((?:key|token(?!s)|secret|password|authorization)[\w-]*["']?\s*[:=,]\s*)("(?:[^"\\]|\\.)*"|'[^']*')/gi;
const URL_CREDENTIALS = /(?<=:\/\/)[^\s/"']+(?=@)/g;
/** Our stand-in, and the name of a variable, are no secrets. */
const HARMLESS = new RegExp(`^.(?:${NO_KEY}|[A-Z]+(?:_[A-Z]+)+|).$`);
const MASK = '••••••••';

const mask = (line: string): string =>
  line
    .replace(NAMED_SECRET, (whole, name, value) => (HARMLESS.test(value) ? whole : `${name}"${MASK}"`))
    .replace(URL_CREDENTIALS, MASK);

/** Has no lines of context: agents' files hold other secrets, under names that cannot all be known. */
export function maskedDiff(before: string, after: string): string {
  const { hunks } = structuredPatch('', '', before, after, '', '', { context: 0 });
  return hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines.filter((line) => !line.startsWith('\\')).map((line) => mask(line.trimEnd())),
    ])
    .join('\n');
}
