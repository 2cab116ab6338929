import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { LibrarySettings, LibraryView, Skill } from '../../contract/library';
import type { FileProblem } from '../../contract/memory';
import { causeOf } from '../files/cause';
import { FileSet, namesIn } from '../files/file-set';
import { type Hit, WordSearch } from '../text/word-search';

const SKILL_FILES = ['SKILL.md', 'skill.md', 'Skill.md', 'SKILL.MD'];

/** The skills that ship with the app, and the user's own. One of theirs replaces a shipped one of its name. */
export class Library {
  private readonly folder: string | null;
  private readonly words = new WordSearch<Skill>(({ name, description, body }) => ({ name, description, body }));
  private reader: ReturnType<typeof skillReader> | undefined;

  constructor(
    conductorFolder: string | null,
    private readonly settings: () => LibrarySettings,
  ) {
    this.folder = conductorFolder && join(conductorFolder, 'dash-skills');
  }

  /** Follows the files as they are now. */
  async view(): Promise<LibraryView> {
    this.reader ??= skillReader();
    const { files, shipped } = await this.reader;
    const found = this.skillFiles();
    await files.readAhead(found.paths);
    const { items, problems } = files.read(found.paths);
    const own = new Map<string, Skill>();
    for (const skill of items) {
      const first = own.get(skill.name);
      if (first) problems.push({ file: skill.file, problem: `The name "${skill.name}" is taken by ${first.file}` });
      else own.set(skill.name, skill);
    }
    const data = [...own.values(), ...shipped.filter(({ name }) => !own.has(name))];
    return { folder: this.folder, data, problems: [...found.problems, ...problems] };
  }

  /** Best first. */
  async search(query: string, most: number): Promise<Hit<Skill>[]> {
    return (await this.words.find((await this.view()).data, query)).slice(0, most);
  }

  async skill(name: string): Promise<Skill | undefined> {
    return (await this.view()).data.find((skill) => skill.name === name);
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

/** Skills need a YAML parser, which is loaded only once they are used. */
async function skillReader(): Promise<{ files: FileSet<Skill & { file: string }>; shipped: Skill[] }> {
  const [{ readSkill }, { shippedSkills }] = await Promise.all([import('./skill-file'), import('./shipped-skills')]);
  const files = new FileSet(({ path, text }) => ({ ...readSkill(path, text), file: path }));
  return { files, shipped: await shippedSkills() };
}
