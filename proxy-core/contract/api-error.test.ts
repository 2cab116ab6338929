import { expect, test } from 'vitest';
import { accepted } from './api-error';

test.each([
  ['{"error":{"type":"invalid","message":"Too long","field":"label"}}', 'Too long', 'label'],
  ['<html>Bad gateway</html>', 'The server answered 400.', undefined],
  ['null', 'The server answered 400.', undefined],
])('a refusal with the body %s', async (body, message, field) => {
  await expect(accepted(new Response(body, { status: 400 }))).rejects.toMatchObject({ status: 400, message, field });
});
