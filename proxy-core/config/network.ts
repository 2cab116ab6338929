import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { type NetworkSettings, StartError } from '../contract/start';
import { absolutePath } from './paths';

const proxySchema = z.url({ protocol: /^(https?|socks5)$/ });

/** The env file counts too, since an app that is started from the desktop has no shell's variables. */
export function readNetwork(env: NodeJS.ProcessEnv, file: NodeJS.ProcessEnv): NetworkSettings {
  const setting = (name: string) => (env[name.toLowerCase()] || env[name] || file[name])?.trim();
  const proxyIn = (name: string) => proxyUrl(name, setting(name));
  return {
    proxies: { 'http:': proxyIn('HTTP_PROXY'), 'https:': proxyIn('HTTPS_PROXY') ?? proxyIn('HTTP_PROXY') },
    bypass:
      setting('NO_PROXY')
        ?.toLowerCase()
        .match(/[^\s,;]+/g) ?? [],
    authorities: readAuthorities(setting('NODE_EXTRA_CA_CERTS')),
  };
}

/** The message leaves the value out, since it may hold a password. */
function proxyUrl(name: string, value: string | undefined): URL | undefined {
  if (!value) return undefined;
  const url = value.includes('://') ? value.replace(/^socks5?h?:/i, 'socks5:') : `http://${value}`;
  if (proxySchema.safeParse(url).success) return new URL(url);
  throw new StartError(`${name}: Expected a proxy's address, such as http://proxy.example.com:3128.`);
}

/** Node reads this variable only from the process's own environment, and a packaged Electron not at all. */
function readAuthorities(path: string | undefined): string | null {
  if (!path) return null;
  try {
    const text = readFileSync(absolutePath(path), 'utf8');
    if (!text.includes('-----BEGIN CERTIFICATE-----')) throw new Error('it holds no certificate in the PEM format');
    return text;
  } catch (error) {
    // As in Node: the variable may be meant for another program, and without it less is trusted, not more.
    console.warn(`NODE_EXTRA_CA_CERTS is ignored: ${(error as Error).message}.`);
    return null;
  }
}
