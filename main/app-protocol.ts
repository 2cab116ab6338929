import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { protocol } from 'electron';
import { getMimeType } from 'hono/utils/mime';
import { CONTENT_SECURITY_POLICY } from '../proxy-core/contract/csp';
import type { Api } from './connection';

/** The window loads this and never the port: it works when the port is taken, and the port's holder gets no preload. */
export const APP_URL = 'app://tandem/';

/** Not Origin or Referer, which an attached owner would refuse as foreign. */
const FORWARDED_HEADERS = ['accept', 'content-type'];

/** Chromium reads this once, before the app is ready. */
export function registerAppScheme(): void {
  const privileges = { standard: true, secure: true, supportFetchAPI: true, corsEnabled: true, stream: true };
  protocol.registerSchemesAsPrivileged([{ scheme: 'app', privileges }]);
}

export function serveAppScheme(screensDir: string, api: Api): void {
  protocol.handle('app', (request) => {
    if (!request.url.startsWith(APP_URL)) return new Response(null, { status: 404 });
    const { pathname, search } = new URL(request.url);
    if (pathname.startsWith('/v1/')) return forward(request, pathname + search, api);
    // The path stays encoded, and URL has resolved its dots, so it cannot leave the folder.
    return serveFile(join(screensDir, pathname === '/' ? 'index.html' : pathname));
  });
}

async function forward(request: Request, path: string, api: Api): Promise<Response> {
  const headers = Object.fromEntries([...request.headers].filter(([name]) => FORWARDED_HEADERS.includes(name)));
  const answer = await api({ path, method: request.method, headers, body: (await request.text()) || undefined });
  // An answer is data: it must never run as a page or a script of this origin.
  return new Response(answer.body, {
    status: answer.status,
    headers: { ...Object.fromEntries(answer.headers), ...policy("default-src 'none'") },
  });
}

async function serveFile(file: string): Promise<Response> {
  const bytes = await readFile(file).catch(() => null);
  const type = getMimeType(file) ?? 'application/octet-stream';
  return new Response(bytes, {
    status: bytes ? 200 : 404,
    headers: { 'content-type': type, ...policy(CONTENT_SECURITY_POLICY) },
  });
}

function policy(contentSecurityPolicy: string): Record<string, string> {
  return { 'content-security-policy': contentSecurityPolicy, 'x-content-type-options': 'nosniff' };
}
