import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, type Locator, type Page } from '@playwright/test';

/** Writes a file with its folders, and gives its path. */
export function putFile(folder: string, name: string, text: string): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/** Answers the open question with the button of this name. */
export function answer(page: Page, name: string): Promise<void> {
  return page.getByRole('alertdialog').getByRole('button', { name, exact: true }).click();
}

export async function downloadedBy(link: Locator): Promise<string> {
  const [download] = await Promise.all([link.page().waitForEvent('download'), link.click()]);
  return readFileSync(await download.path(), 'utf8');
}

/** Saves one of the conductor's documents, and waits until it is listed. */
export async function saveVersion(page: Page, note: string): Promise<void> {
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await page.getByRole('dialog').getByLabel('Note').fill(note);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('listitem', { name: /^Version/ }).first()).toContainText(note);
}

/** Presses each key in the labeller, once a verdict is there for it. */
export async function judge(page: Page, keys: string): Promise<void> {
  for (const key of keys) {
    await expect(page.getByRole('dialog')).toContainText('Was this right?');
    await page.keyboard.press(key);
  }
}
