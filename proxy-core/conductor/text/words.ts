const UNSPACED = /\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー/u.source;
const WORD = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, 'gu');
const FILLERS = new Set(
  `a about an and any are as at be been but by can could did do does for from had has have he how i if in instead into
   is it its me my of on or our please prefer prefers s she should so t than that the their them then there these they
   this to user want wants was we were what when where which who why will with would you your`.split(/\s+/),
);

/** The words that carry meaning, in lower case and without a plural's s. Unspaced scripts give pairs of characters. */
export function wordsOf(text: string): string[] {
  return [...text.normalize('NFKC').toLowerCase().matchAll(WORD)].flatMap(([word, unspaced]) => {
    if (unspaced) return pairsOf([...unspaced]);
    return FILLERS.has(word) ? [] : word.replace(/(?<=..[^s])s$/, '');
  });
}

const pairsOf = (characters: string[]): string[] =>
  characters.length === 1 ? characters : characters.slice(1).map((second, at) => characters[at] + second);
