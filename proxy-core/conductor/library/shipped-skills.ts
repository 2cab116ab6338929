/// <reference types="vite/client" />

import { inSlices } from '../../base/slices';
import type { Skill } from '../../contract/library';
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
