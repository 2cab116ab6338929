import type MiniSearch from 'minisearch';
import { inSlices } from '../../base/slices';
import { wordsOf } from './words';

const MOST_QUERY_WORDS = 200;

export interface Searchable {
  name: string;
  description: string;
  body: string;
}

type Entry<Item> = Searchable & { id: Item };

export interface Hit<Item> {
  item: Item;
  score: number;
  /** How many different words of the query it has. */
  shared: number;
}

/** BM25 over a list that changes little. Items are told apart by identity, and each is indexed once. */
export class WordSearch<Item> {
  private readonly indexed = new Map<Item, Entry<Item>>();
  private index: Promise<MiniSearch<Entry<Item>>> | undefined;

  constructor(private readonly textsOf: (item: Item) => Searchable) {}

  /** Best first. */
  async find(items: readonly Item[], query: string): Promise<Hit<Item>[]> {
    if (items.length === 0) return [];
    this.index ??= newIndex();
    const index = await this.index;
    const wanted = new Set(items);
    await inSlices([...this.indexed.keys(), ...items], (item) => this.follow(index, item, wanted.has(item)));
    // MiniSearch multiplies BM25 by the number of words that matched.
    return index
      .search(query, { filter: ({ id }) => wanted.has(id) })
      .map(({ id, score, queryTerms: { length } }) => ({ item: id, score: score / length, shared: length }))
      .sort((a, b) => b.score - a.score);
  }

  private follow(index: MiniSearch<Entry<Item>>, item: Item, wanted: boolean): void {
    const known = this.indexed.get(item);
    if (known && !wanted) {
      index.remove(known);
      this.indexed.delete(item);
    } else if (wanted && !known) {
      const entry = { ...this.textsOf(item), id: item };
      index.add(entry);
      this.indexed.set(item, entry);
    }
  }
}

async function newIndex<Item>(): Promise<MiniSearch<Entry<Item>>> {
  const { default: Index } = await import('minisearch');
  return new Index({
    fields: ['name', 'description', 'body'],
    tokenize: wordsOf,
    searchOptions: {
      boost: { name: 3, description: 2 },
      bm25: { k: 1.2, b: 0.75, d: 0 },
      tokenize: (query) => [...new Set(wordsOf(query))].slice(0, MOST_QUERY_WORDS),
    },
  });
}
