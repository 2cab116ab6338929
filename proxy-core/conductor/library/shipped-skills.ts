/// <reference types="vite/client" />
import type { Skill } from '../../contract/library';
import { inSlices } from '../slices';
import { readSkill } from './skill-file';

export async function shippedSkills(): Promise<Skill[]> {
  const files = import.meta.glob<string>('../../../resources/skills/*/SKILL.md', {
    query: '?raw',
    import: 'default',
    eager: true,
  });
  const skills: Skill[] = [];
  await inSlices(Object.entries(files), ([path, text]) => skills.push({ ...readSkill(path, text), file: null }));
  return skills;
}
