import { expect, test } from 'vitest';
import { readNetwork } from '../config/network';
import { proxyFor } from './proxy-choice';

const NO_PROXY = '.corp.example, *.lan,gpu-box:8000 10.0.0.0/8;192.168.1.7,fd00::/8,[2001:db8::1]:443,1.2.3.4/oops';
const proxyOf = (url, env, file = {}) => proxyFor(new URL(url), readNetwork(env, file))?.href;

test.each([
  ...['localhost:1', 'app.localhost', 'localhost.', '127.8.8.8', '0.0.0.0', '[::1]', '[::ffff:127.0.0.1]'],
  ...['corp.example', 'a.b.corp.example', 'nas.lan', 'GPU-box:8000', '10.1.2.3', '192.168.1.7', '[fd12::1]'],
  '[2001:db8::1]',
])('%s is reached directly', (host) => {
  expect(proxyOf(`https://${host}`, { HTTPS_PROXY: 'proxy:3128', NO_PROXY })).toBeUndefined();
});

test.each(['notcorp.example', 'gpu-box:8001', '11.0.0.1', '192.168.1.70', '127.0.0.1.example', '[2001:db8::1]:1'])(
  '%s goes through the proxy',
  (host) => expect(proxyOf(`https://${host}`, { HTTPS_PROXY: 'proxy:3128', NO_PROXY })).toBe('http://proxy:3128/'),
);

test('each protocol has its variable, and the process wins over the env file', () => {
  const file = { HTTPS_PROXY: 'saved:1', HTTP_PROXY: 'plain:1' };
  expect(proxyOf('https://a.example', {}, file)).toBe('http://saved:1/');
  expect(proxyOf('https://a.example', { https_proxy: 'socks5h://own:1' }, file)).toBe('socks5://own:1');
  expect(proxyOf('http://a.example', {}, file)).toBe('http://plain:1/');
  expect(proxyOf('http://a.example', { HTTPS_PROXY: 'own:1' })).toBeUndefined();
  expect(proxyOf('https://a.example', { no_proxy: 'b.example,*' }, file)).toBeUndefined();
});

test('a bad address is named, and not repeated', () => {
  expect(() => readNetwork({ HTTPS_PROXY: 'ftp://me:hunter2@proxy' }, {})).toThrow(/^HTTPS_PROXY(?!.*hunter2)/);
});
