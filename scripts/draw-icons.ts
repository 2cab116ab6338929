// Draws resources/icons: `npx tsx scripts/draw-icons.ts PATH_TO_CHROMIUM`.
import { chromium } from '@playwright/test';

const TEAL = '#0d6e63';
const GOLD = '#f5c26b';

const ring = (x: number, radius: number, stroke: string, fill = 'none') =>
  `<circle cx="${x}" cy="16" r="${radius}" stroke="${stroke}" stroke-width="2.8" fill="${fill}"/>`;
const dot = (radius: number, fill: string) => `<circle cx="24" cy="24" r="${radius}" fill="${fill}"/>`;
const bang = (colour: string) =>
  `<path d="M24 19.8v4.4M24 28v.1" stroke="${colour}" stroke-width="2.4" stroke-linecap="round"/>`;

/** Its own ground keeps the mark legible on a panel of any colour. */
function tile(ground: string, second: string, secondFill?: string): string {
  return `<rect width="32" height="32" rx="8" fill="${ground}"/>${ring(20.5, 6.5, second, secondFill)}${ring(11.5, 6.5, '#fff')}`;
}

/** macOS tints a template image itself and reads only its opacity. White shapes here become opaque. */
function template(shapes: string): string {
  return `<mask id="shape">${shapes}</mask><rect width="32" height="32" mask="url(#shape)"/>`;
}
const rings = (colour: string, secondFill?: string) => ring(21, 8.5, colour, secondFill) + ring(11, 8.5, colour);

const APP = `<g transform="translate(2 2) scale(.875)">${tile(TEAL, GOLD)}</g>`;

const DRAWINGS: Record<string, { pixels: number; svg: string }> = {
  app: { pixels: 512, svg: APP },
  window: { pixels: 128, svg: APP },
  idle: { pixels: 64, svg: tile(TEAL, GOLD) },
  busy: { pixels: 64, svg: tile(TEAL, GOLD, GOLD) },
  paused: { pixels: 64, svg: tile('#6b726e', '#c6c3b8') },
  alert: { pixels: 64, svg: tile(TEAL, GOLD) + dot(8, '#d93a30') + bang('#fff') },
  'idle-template': { pixels: 36, svg: template(rings('#fff')) },
  'busy-template': { pixels: 36, svg: template(rings('#fff', '#fff')) },
  'paused-template': { pixels: 36, svg: template(rings('#666')) },
  'alert-template': { pixels: 36, svg: template(rings('#fff') + dot(10, '#000') + dot(8, '#fff') + bang('#000')) },
};

async function draw(executablePath: string | undefined): Promise<void> {
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage();
  for (const [name, { pixels, svg }] of Object.entries(DRAWINGS)) {
    await page.setContent(`<svg width="${pixels}" height="${pixels}" viewBox="0 0 32 32">${svg}</svg>`);
    await page.locator('svg').screenshot({ path: `resources/icons/${name}.png`, omitBackground: true });
  }
  await browser.close();
}

void draw(process.argv[2]);
