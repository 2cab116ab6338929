import { existsSync, realpathSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import type { Ability, Package, PackageReport, PackageSettings } from '../../contract/plan';
import { asObject } from '../../protocols/json';
import { causeOf } from '../files/cause';
import { readText } from '../files/file-set';
import type { TurnFacts } from '../guard';
import type { Library } from '../library/library';
import { wholeCharacters } from '../text/excerpts';
import { CHARACTERS_PER_TOKEN, estimateTokens } from '../text/tokens';

/** What a client's tools let the model do, going by the names of their arguments. */
export function abilitiesOf(tools: TurnFacts['tools']): Set<Ability> {
  const takes = (...patterns: RegExp[]): boolean =>
    [...tools.values()].some((schema) => {
      const names = Object.keys(asObject(schema?.properties));
      return patterns.every((pattern) => names.some((name) => pattern.test(name)));
    });
  if (takes(/^(command|cmd)$/)) return new Set(['shell', 'write']);
  return new Set(takes(/path$/i, /^contents?$/) ? ['write'] : []);
}

/** Short pieces of guidance, of which a note is made. */
export class Packages {
  constructor(
    private readonly folder: string | null,
    private readonly settings: () => PackageSettings,
    private readonly library: Pick<Library, 'skill'>,
  ) {}

  get general(): string[] {
    return Object.entries(this.settings().packages).flatMap(([id, { general }]) => (general ? id : []));
  }

  /** The package itself, or its fallback for a client without the tools that it needs. */
  usable(id: string, abilities: ReadonlySet<Ability>): [id: string, Package] | undefined {
    const { packages } = this.settings();
    const enabled = (name: string) =>
      Object.hasOwn(packages, name) && packages[name]?.enabled ? packages[name] : undefined;
    const fits = (one: Package): boolean => one.requires_tools.every((ability) => abilities.has(ability));
    const wanted = enabled(id);
    if (!wanted) return undefined;
    if (fits(wanted)) return [id, wanted];
    const fallback = enabled(wanted.fallback);
    return fallback && fits(fallback) ? [wanted.fallback, fallback] : undefined;
  }

  /** Within its `max_tokens`. A broken package has no text, and `report` says why. */
  async textOf(one: Package): Promise<string> {
    try {
      const text = await this.read(one);
      const most = Math.floor(one.max_tokens * CHARACTERS_PER_TOKEN);
      const lineEnd = text.lastIndexOf('\n', most);
      return text.length <= most ? text : wholeCharacters(text.slice(0, lineEnd > 0 ? lineEnd : most));
    } catch {
      return '';
    }
  }

  /** `named` are the ids that classes list. */
  async report(named: readonly string[]): Promise<PackageReport[]> {
    const { packages } = this.settings();
    const missing = [...new Set(named)].filter((id) => !Object.hasOwn(packages, id));
    const reports = Object.entries(packages).map(async ([id, one]): Promise<PackageReport> => {
      try {
        const tokens = estimateTokens((await this.read(one)).length);
        if (tokens > one.max_tokens)
          return { id, tokens, problem: `It is cut to its limit of ${one.max_tokens} tokens.` };
        const lost = one.fallback && !Object.hasOwn(packages, one.fallback);
        return { id, tokens, problem: lost ? `Its fallback "${one.fallback}" does not exist.` : null };
      } catch (error) {
        return { id, tokens: null, problem: `It is skipped. ${one.file && `${one.file}: `}${causeOf(error)}.` };
      }
    });
    return [
      ...(await Promise.all(reports)),
      ...missing.map((id) => ({ id, tokens: null, problem: 'A class lists it, but it does not exist.' })),
    ];
  }

  private async read({ text, file, library }: Package): Promise<string> {
    const given = text.trim() || (file ? this.readFile(file) : library && (await this.readSkill(library)));
    if (!given) throw new Error('It has no text');
    return given;
  }

  /** Whatever is read here goes to a model, so no setting may reach for a key file. */
  private readFile(file: string): string {
    const path = resolve(this.folder ?? '', file);
    const inside = this.folder !== null && path.startsWith(resolve(this.folder) + sep);
    if (inside && !existsSync(path)) throw new Error(`There is no such file in ${this.folder}`);
    if (!inside || !/\.(md|txt)$/i.test(realpathSync(path)))
      throw new Error('Use a .md or .txt file in the conductor’s folder');
    return readText(path).replaceAll('\r\n', '\n').trim();
  }

  private async readSkill(name: string): Promise<string> {
    const skill = await this.library.skill(name);
    if (!skill) throw new Error(`The library has no skill "${name}"`);
    return skill.brief;
  }
}
