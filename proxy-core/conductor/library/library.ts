import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { LibrarySettings, LibraryView, Skill } from '../../contract/library';
import type { FileProblem } from '../../contract/memory';
import { causeOf } from '../document';
import { FileSet, namesIn } from '../file-set';
import { type Hit, WordSearch } from '../word-search';
import { shippedSkills } from './shipped-skills';
import { readSkill } from './skill-file';

const SKILL_FILES = ['SKILL.md', 'skill.md', 'Skill.md', 'SKILL.MD'];

/** The skills that ship with the app, and the user's own. One of theirs replaces a shipped one of its name. */
export class Library {
  private readonly folder: string | null;
  private readonly files = new FileSet(({ path, text }) => ({ ...readSkill(path, text), file: path }));
  private readonly words = new WordSearch<Skill>(({ name, description, body }) => ({ name, description, body }));
  private shipped: Skill[] | undefined;

  constructor(
    conductorFolder: string | null,
    private readonly settings: () => LibrarySettings,
  ) {
    this.folder = conductorFolder && join(conductorFolder, 'dash-skills');
  }

  /** Follows the files as they are now. */
  view(): LibraryView {
    const found = this.skillFiles();
    const { items, problems } = this.files.read(found.paths);
    const own = new Map<string, Skill>();
    for (const skill of items) {
      const first = own.get(skill.name);
      if (first) problems.push({ file: skill.file, problem: `The name "${skill.name}" is taken by ${first.file}` });
      else own.set(skill.name, skill);
    }
    this.shipped ??= shippedSkills();
    const data = [...own.values(), ...this.shipped.filter(({ name }) => !own.has(name))];
    return { folder: this.folder, data, problems: [...found.problems, ...problems] };
  }

  /** Best first. With a class, only the skills that fit it. */
  hits(query: string, { most, classId }: { most: number; classId?: string }): Hit<Skill>[] {
    const fits = ({ classes }: Skill): boolean => !classId || classes.length === 0 || classes.includes(classId);
    return this.words
      .find(this.view().data, query)
      .filter(({ item }) => fits(item))
      .slice(0, most);
  }

  search(query: string, options: { most: number; classId?: string }): Skill[] {
    return this.hits(query, options).map(({ item }) => item);
  }

  /** A named folder holds skills' folders, or is one itself. */
  private skillFiles(): { paths: string[]; problems: FileProblem[] } {
    const named = this.settings().folders.map((folder) => folder.replace(/^~/, homedir));
    const problems: FileProblem[] = [];
    const paths = [...(this.folder ? [this.folder] : []), ...named].flatMap((folder) => {
      try {
        if (folder !== this.folder && !existsSync(folder)) throw new Error('There is no such folder');
        return ['', ...namesIn(folder)].flatMap(
          (name) => SKILL_FILES.map((file) => join(folder, name, file)).find(existsSync) ?? [],
        );
      } catch (error) {
        problems.push({ file: folder, problem: causeOf(error) });
        return [];
      }
    });
    return { paths: [...new Set(paths)], problems };
  }
}
