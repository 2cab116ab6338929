import MiniSearch from 'minisearch';

const UNSPACED = /\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー/u.source;
const WORD = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, 'gu');
const FILLERS = new Set(
  `a about an and any are as at be been but by can could did do does for from had has have he how i if in instead into
   is it its me my of on or our please prefer prefers s she should so t than that the their them then there these they
   this to user want wants was we were what when where which who why will with would you your`.split(/\s+/),
);
const MOST_QUERY_WORDS = 200;

/** The words that carry meaning, in lower case and without a plural's s. Unspaced scripts give pairs of characters. */
export function wordsOf(text: string): string[] {
  return [...text.normalize('NFKC').toLowerCase().matchAll(WORD)].flatMap(([word, unspaced]) => {
    if (unspaced) return pairsOf([...unspaced]);
    return FILLERS.has(word) ? [] : word.replace(/(?<=..[^s])s$/, '');
  });
}

const pairsOf = (characters: string[]): string[] =>
  characters.length === 1 ? characters : characters.slice(1).map((second, at) => characters[at] + second);

export interface Searchable {
  name: string;
  description: string;
  body: string;
}

export interface Hit<Item> {
  item: Item;
  score: number;
  /** How many different words of the query it has. */
  shared: number;
}

/** BM25 over a list that changes little. Items are told apart by identity, and each is indexed once. */
export class WordSearch<Item> {
  private readonly indexed = new Map<Item, Searchable & { id: Item }>();
  private readonly index = new MiniSearch<Searchable & { id: Item }>({
    fields: ['name', 'description', 'body'],
    tokenize: wordsOf,
    searchOptions: {
      boost: { name: 3, description: 2 },
      bm25: { k: 1.2, b: 0.75, d: 0 },
      tokenize: (query) => [...new Set(wordsOf(query))].slice(0, MOST_QUERY_WORDS),
    },
  });

  constructor(private readonly textsOf: (item: Item) => Searchable) {}

  /** Best first. */
  find(items: readonly Item[], query: string): Hit<Item>[] {
    this.follow(new Set(items));
    // MiniSearch multiplies BM25 by the number of words that matched.
    return this.index
      .search(query)
      .map(({ id, score, queryTerms: { length } }) => ({ item: id, score: score / length, shared: length }))
      .sort((a, b) => b.score - a.score);
  }

  private follow(items: ReadonlySet<Item>): void {
    for (const [item, entry] of this.indexed) {
      if (items.has(item)) continue;
      this.index.remove(entry);
      this.indexed.delete(item);
    }
    for (const item of items) {
      if (this.indexed.has(item)) continue;
      const entry = { ...this.textsOf(item), id: item };
      this.index.add(entry);
      this.indexed.set(item, entry);
    }
  }
}
