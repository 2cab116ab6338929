import { expect, test } from 'vitest';
import { said, thought, verdictOf } from '../../testing/guards';
import reasoningBudget from './reasoning-budget';

test.each([
  [{}, 32_768, 'budget'],
  [{ max_tokens: 100_000 }, 32_768, 'budget'],
  [{ max_tokens: 2048 }, 32_768, 'budget'],
  [{ max_tokens: 8192 }, 6144, 'output_limit'],
  [{ max_completion_tokens: 4096 }, 2048, 'output_limit'],
])('with %j, fires at %i tokens', (request, tokens, rule) => {
  const almost = [thought('x'.repeat((tokens - 1) * 3.5)), said('Text is not reasoning.')];
  expect(verdictOf(reasoningBudget, almost, request)).toBeUndefined();
  expect(verdictOf(reasoningBudget, [...almost, thought('word')], request)?.rule).toBe(rule);
});
