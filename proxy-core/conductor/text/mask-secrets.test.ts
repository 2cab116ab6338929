import { expect, test } from 'vitest';
import { maskSecrets } from './mask-secrets';

const FILLER = 'aB3dE6gH9jK2mN5pQ8';

test.each([
  `use sk-proj-${FILLER} here`,
  `line\\nghp_${FILLER}`,
  `curl -H 'Authorization: Bearer ${FILLER}'`,
  `postgres://app:${FILLER}@db/main`,
  `export DB_PASSWORD=${FILLER}`,
  `SECRET_KEY_BASE: ${FILLER}`,
  `login --password ${FILLER}`,
  `{"apiKey": "two words ${FILLER}"}`,
  JSON.stringify({ content: JSON.stringify({ client_secret: FILLER }) }),
  `-----BEGIN RSA PRIVATE KEY-----\n${FILLER}`,
  `eyJhbGciOiJIUzI1.${FILLER}.c2ln`,
  `…${FILLER}${FILLER}`,
])('masks %s', (text) => {
  expect(maskSecrets(text)).toContain('[masked]');
  expect(maskSecrets(text)).not.toContain(FILLER);
});

test('masks a known key whatever it looks like, and leaves prose and paths alone', () => {
  expect(maskSecrets('the key is opensesame!', ['opensesame'])).toBe('the key is [masked]!');
  const plain =
    'Basic idea: the token count of src/task-runner-for-tests/index2.ts at https://host:8080/a is max_tokens';
  expect(maskSecrets(plain)).toBe(plain);
});
