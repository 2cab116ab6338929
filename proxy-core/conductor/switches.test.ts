import { expect, test } from 'vitest';
import { kindOf } from '../backends/kinds';
import { monitorSchema, profilesSchema } from '../contract/conductor';
import { clientOf } from './clients';
import { resolveSwitches } from './switches';

function resolve({ kind = 'vllm', backend, features, monitor = {}, profiles = {}, ...asker } = {}) {
  const target = {
    backend: { id: 'box', harness: 'on', harness_profile: '', ...backend },
    kind: kindOf(kind),
    settings: { features },
  };
  const { profile, guards } = resolveSwitches(
    { target, headers: {}, client: 'other', offersTools: true, ...asker },
    profilesSchema.parse(profiles),
    monitorSchema.parse(monitor),
  );
  return { profile, guards: Object.fromEntries([...guards].map(([guard, reason]) => [guard.id, reason ?? 'acts'])) };
}

test('a local engine gets every guard as shipped, and a cloud holds back what costs a request', () => {
  expect(resolve().guards).toMatchObject({
    'reasoning-loop': 'words_uncalibrated',
    'reasoning-budget': 'acts',
    'argument-loop': 'acts',
    'text-call': 'acts',
    'broken-arguments': 'acts',
    'argument-schema': 'guard',
    'repeated-call': 'acts',
    'risky-action': 'guard',
    'project-rules': 'guard',
    'empty-turn': 'acts',
    'announced-action': 'guard',
  });
  const cloud = resolve({ kind: 'openai' }).guards;
  expect(cloud).not.toHaveProperty('empty-turn');
  expect(cloud).toMatchObject({ 'text-call': 'group', 'reasoning-budget': 'no_continue_final_message' });
  expect(resolve({ kind: 'openai', features: { e1: 'on' } }).guards['empty-turn']).toBe('acts');
});

test('nothing lifts a guard above the mode, the header, its group or the profile', () => {
  const lifted = { features: { loops: 'on' }, monitor: { promoted: { box: ['reasoning-loop'] } } };
  const loop = (more) => resolve({ ...lifted, ...more }).guards['reasoning-loop'];
  const coding = (profile) => ({ profiles: { profiles: { coding: profile, general: {}, chat: {}, hermes: {} } } });
  expect(loop()).toBe('acts');
  expect(loop({ backend: { harness: 'shadow' }, headers: { 'x-tandem': 'on' } })).toBe('mode');
  expect(loop({ headers: { 'x-tandem': 'Shadow' } })).toBe('mode');
  expect(loop({ features: { loops: 'shadow' } })).toBe('group');
  expect(loop(coding({ groups: { loops: 'shadow' } }))).toBe('profile');
  expect(loop(coding({ guards: { 'reasoning-loop': 'off' } }))).toBeUndefined();
  expect(loop({ backend: { id: 'constructor' } })).toBe('words_uncalibrated');
  expect(loop({ monitor: { guards: { 'reasoning-loop': 'on' } } })).toBe('words_uncalibrated');
});

test.each([
  [{ client: 'open-webui' }, 'coding'],
  [{ client: 'open-webui', offersTools: false }, 'chat'],
  [{ client: 'opencode', offersTools: false }, 'coding'],
  [{ client: 'curl', offersTools: false }, 'general'],
  [{ client: 'hermes' }, 'hermes'],
  [{ backend: { harness_profile: 'chat' } }, 'chat'],
  [{ backend: { harness_profile: 'chat' }, headers: { 'x-tandem-profile': 'raw' } }, 'raw'],
  [{ backend: { harness_profile: 'gone' }, headers: { 'x-tandem-profile': 'constructor' } }, 'coding'],
])('%j gets the profile %s', (asker, profile) => {
  expect(resolve(asker).profile).toBe(profile);
});

test('Hermes is known by two of its tools, behind a bare SDK', () => {
  const offering = (...names) => ({ messages: [], tools: new Map(names.map((name) => [name, {}])) });
  expect(clientOf('openai-sdk', offering('skill_view', 'delegate_task'))).toBe('hermes');
  expect(clientOf('openai-sdk', offering('skill_view', 'bash'))).toBe('openai-sdk');
  expect(clientOf('opencode', offering('skill_view', 'delegate_task'))).toBe('opencode');
});
