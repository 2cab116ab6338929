import { networkInterfaces } from 'node:os';
import { test } from '@playwright/test';

/** The folder that an `install` script printed. Without the variable the test is skipped. */
export function installed(variable: `TEST_${string}_DIR`): string {
  const folder = process.env[variable] ?? '';
  test.skip(!folder, `${variable} is not set`);
  if (Object.keys(networkInterfaces()).some((name) => name !== 'lo')) {
    throw new Error('This suite starts third-party programs. Run it through e2e/isolated.');
  }
  return folder;
}
