import { type JsonObject, parseObject } from '../../protocols/json';
import type { Link } from '../link';
import { readPage } from '../read-page';
import type { Upstream } from '../upstream';
import { parseSeries, type SeriesPage } from './series';

const JSON_SECONDS = 4;
/** llama-server answers for its metrics only between two batches, which a long prompt draws out. */
const SERIES_SECONDS = 15;
const PAGE_MEBIBYTES = 4;

/** The server answered, and has no such page. */
export class PageMissing extends Error {}

/** Throws an error whose message is a sentence for the user. */
async function readText(upstream: Upstream, link: Link, route: string, seconds: number): Promise<string> {
  const page = await readPage(upstream, link, route, seconds, undefined, PAGE_MEBIBYTES);
  if ('failure' in page) throw new Error(page.failure.message);
  if (page.status === 200) return page.text;
  throw new ([404, 501].includes(page.status) ? PageMissing : Error)(`${link.origin} answered ${page.status}.`);
}

export async function readJsonPage(upstream: Upstream, link: Link, route: string): Promise<JsonObject> {
  const page = parseObject(await readText(upstream, link, route, JSON_SECONDS));
  if (!page) throw new Error(`${link.origin} sent something that is not JSON.`);
  return page;
}

export async function readSeriesPage(
  upstream: Upstream,
  link: Link,
  route: string,
  wanted: ReadonlySet<string>,
): Promise<SeriesPage> {
  const page = await parseSeries(await readText(upstream, link, route, SERIES_SECONDS), wanted);
  if (page.size === 0) throw new PageMissing(`${link.origin} sent a page without any of the expected series.`);
  return page;
}
