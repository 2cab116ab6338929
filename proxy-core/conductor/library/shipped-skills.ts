/// <reference types="vite/client" />
import type { Skill } from '../../contract/library';
import { readSkill } from './skill-file';

export function shippedSkills(): Skill[] {
  const files = import.meta.glob<string>('../../../resources/skills/*/SKILL.md', {
    query: '?raw',
    import: 'default',
    eager: true,
  });
  return Object.entries(files).map(([path, text]) => ({ ...readSkill(path, text), file: null }));
}
