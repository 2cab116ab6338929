import { conductor } from './conductor';
import { configuration } from './configuration';
import type { Operation } from './operation';
import { server } from './server';
import { usage } from './usage';

/**
 * The admin API's routes, by tag. The product does not load them: they serve the reference and the tests.
 * @public scripts/reference/answers.ts reads its type through the compiler.
 */
export const OPERATIONS = { server, configuration, usage, conductor };

export const ALL_OPERATIONS = Object.entries(OPERATIONS).flatMap(([tag, operations]) =>
  Object.entries<Operation>(operations).map(([route, operation]) => ({ tag, route, ...operation })),
);
