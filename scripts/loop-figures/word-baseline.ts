/**
 * The detector to beat: TandemLLM's three rules over words, at its published thresholds.
 * Gives how many words it has read when it fires.
 */
export function wordBaseline(text: string): number | undefined {
  const words = text.match(/\S+/g) ?? [];
  const fired = Math.min(shortUnit(words), oldPhrases(words), noNovelty(words));
  return Number.isFinite(fired) ? fired : undefined;
}

const phraseAt = (words: string[], start: number, length: number) => words.slice(start, start + length).join(' ');

function phrases(words: string[], from: number, to: number, length: number): string[] {
  return Array.from({ length: to - from - length + 1 }, (_, offset) => phraseAt(words, from + offset, length));
}

/** A unit of up to 12 words, repeated in a row across 160 words. */
function shortUnit(words: string[]): number {
  const runs = new Int32Array(13);
  for (let at = 0; at < words.length; at++) {
    for (let unit = 1; unit <= Math.min(12, at); unit++) {
      const run = words[at] === words[at - unit] ? (runs[unit] ?? 0) + 1 : 0;
      runs[unit] = run;
      if (run + unit >= 160) return at + 1;
    }
  }
  return Infinity;
}

/** From word 2,500, three checks in a row find 85% of the last 200 words' 16-grams earlier in the text. */
function oldPhrases(words: string[]): number {
  const earlier = new Set<string>();
  let known = 0;
  let streak = 0;
  for (let read = 2500; read <= words.length; read += 50) {
    for (; known + 16 <= read - 200; known++) earlier.add(phraseAt(words, known, 16));
    const latest = phrases(words, read - 200, read, 16);
    streak = latest.filter((phrase) => earlier.has(phrase)).length >= 0.85 * latest.length ? streak + 1 : 0;
    if (streak === 3) return read;
  }
  return Infinity;
}

/** From word 250, the last 100 words hold almost no 6-gram that the 100 before them lack. */
function noNovelty(words: string[]): number {
  for (let read = 250; read <= words.length; read += 50) {
    const before = new Set(phrases(words, read - 200, read - 100, 6));
    const fresh = new Set(phrases(words, read - 100, read, 6).filter((phrase) => !before.has(phrase)));
    if (fresh.size / 94 < 0.02) return read;
  }
  return Infinity;
}
