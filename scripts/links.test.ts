import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const PAGES = [
  ...readdirSync('.'),
  ...readdirSync('docs', { recursive: true }).map((name) => join('docs', name)),
].filter((path) => path.endsWith('.md') && path !== 'THIRD-PARTY-NOTICES.md');

const found = (page, pattern) => Array.from(readFileSync(page, 'utf8').matchAll(pattern), (match) => match[1]);

const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(target) && (!anchor || found(target, /^#+ (.+)/gm).some((heading) => anchorOf(heading) === anchor));
}

test.each(PAGES)('the links and source paths in %s lead somewhere', (page) => {
  const links = found(page, /\]\((?!https?:)([^)\s]+)\)/g);
  expect(links.filter((link) => !leadsSomewhere(page, link))).toEqual([]);

  const paths = found(page, /`([\w-]+\/[\w./-]+\.ts)`/g);
  expect(paths.filter((path) => !existsSync(path) && !existsSync(join('proxy-core', path)))).toEqual([]);
});
