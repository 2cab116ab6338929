import type { Ability, EffortLevel, RouterSettings } from '../../contract/plan';
import { CHARACTERS_PER_TOKEN } from '../text/tokens';
import { EFFORT_ADVICE } from './effort';
import type { Packages } from './packages';
import type { Routing } from './router';

/** Of the 8,000 tokens of a note, the rest is left to memory. */
const MOST_CHARACTERS = 5500 * CHARACTERS_PER_TOKEN;
const ADDRESS = '{tandem_url}';

/** The router's part of a note. */
export interface Guidance {
  text: string;
  /** Package ids, and `skill:<name>`. */
  packages: string[];
  /** The level that its advice is for. */
  advice?: EffortLevel;
}

export interface Wishes {
  settings: RouterSettings;
  abilities: ReadonlySet<Ability>;
  /** What the conversation has been told already, oldest first. */
  live: readonly Guidance[];
  advice: EffortLevel | undefined;
  address(): string;
}

/** Whatever the class calls for and the conversation does not hold yet. */
export async function composeGuidance(
  packages: Packages,
  { classId, pick, skill }: Routing,
  wishes: Wishes,
): Promise<Guidance> {
  const { settings, abilities, live } = wishes;
  const wanted = [...(settings.classes[classId]?.core ?? []), ...(pick ? [pick] : []), ...packages.general];
  const texts = new Map<string, () => string | Promise<string>>();
  for (const id of wanted) {
    const [used, one] = packages.usable(id, abilities) ?? [];
    if (used && one) texts.set(used, () => packages.textOf(one));
  }
  if (skill) texts.set(`skill:${skill.name}`, () => skill.brief);

  const guidance: Guidance = { text: '', packages: [] };
  const add = (text: string): void => {
    guidance.text += guidance.text ? `\n\n${text}` : text;
  };
  for (const [id, read] of texts) {
    const text = live.some((earlier) => earlier.packages.includes(id)) ? '' : await read();
    if (!text || guidance.text.length + text.length > MOST_CHARACTERS) continue;
    add(text.replaceAll(ADDRESS, wishes.address));
    guidance.packages.push(id);
  }
  const advice = wishes.advice && EFFORT_ADVICE[wishes.advice];
  if (advice && live.findLast((earlier) => earlier.advice)?.advice !== wishes.advice) {
    add(advice);
    guidance.advice = wishes.advice;
  }
  return guidance;
}
