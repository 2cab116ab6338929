import { describe, expect, test } from 'vitest';
import { KIND_INFOS } from '../backends/kinds';
import { findKind } from './backend-fields';
import { baseUrl, pastedKeySchema } from './pasted';

const urlFor = (text, kind = 'generic') => baseUrl(text, findKind(kind, KIND_INFOS));

describe('a URL', () => {
  test.each([
    ['localhost:11434', 'http://localhost:11434/v1'],
    ['192.168.1.20:8000/', 'http://192.168.1.20:8000/v1'],
    ['http://0.0.0.0:8000', 'http://127.0.0.1:8000/v1'],
    ['[::1]:8000', 'http://[::1]:8000/v1'],
    ['gpu-host', 'http://gpu-host/v1'],
    ['studio.local', 'http://studio.local/v1'],
    ['llm.example.com', 'https://llm.example.com/v1'],
    ['llm.example.com:443', 'https://llm.example.com/v1'],
    ['llm.example.com:8000', 'http://llm.example.com:8000/v1'],
    ['http://llm.example.com', 'http://llm.example.com/v1'],
    [' "HTTP://GPU-Host:8100/v1/"\n', 'http://gpu-host:8100/v1'],
    ['<http://gpu-host:8100/v1>\u200b', 'http://gpu-host:8100/v1'],
    ['http://gpu-host/v1/chat/completions', 'http://gpu-host/v1'],
    ['http://gpu-host/v1/models#top', 'http://gpu-host/v1'],
    ['https://example.com/v1beta/openai/', 'https://example.com/v1beta/openai'],
  ])('%j becomes %s, and stays so when saved again', (pasted, expected) => {
    expect(urlFor(pasted)).toBe(expected);
    expect(urlFor(expected)).toBe(expected);
  });

  test("blank, or a cloud's bare host, is that cloud's own URL", () => {
    expect(urlFor('', 'openrouter')).toBe('https://openrouter.ai/api/v1');
    expect(urlFor('http://openrouter.ai/api', 'openrouter')).toBe('https://openrouter.ai/api/v1');
    expect(urlFor('openrouter.ai', 'openrouter')).toBe('https://openrouter.ai/api/v1');
  });

  test.each([
    ['', /Give the server's URL/],
    ['http://me:hunter2@gpu-host/v1', /user name or password/],
    ['me:hunter2@gpu-host', /user name or password/],
    ['http://gpu-host/v1?key=hunter2', /query/],
    ['ftp://gpu-host', /not an http/],
    ['http:/gpu-host', /not an http/],
    ['http//gpu-host', /not an http/],
    ['http://http://gpu-host', /not an http/],
    ['/v1', /not an http/],
    ['11434', /not an http/],
    ['gpu host', /not an http/],
    ['gpu-host:99999', /not an http/],
  ])('%j is refused without being repeated', (pasted, message) => {
    expect(() => urlFor(pasted)).toThrow(message);
    expect(() => urlFor(pasted)).not.toThrow('hunter2');
  });
});

describe('a key', () => {
  test.each([
    ' sk-a1b2\r\n',
    '"sk-a1b2"',
    '“sk-a1b2”',
    'Bearer sk-a1b2',
    'x-api-key: sk-a1b2',
    'export OPENAI_API_KEY="sk-a1b2"',
    'Authorization: bearer sk-a1b2',
    '\ufeffsk-a1b2\u00a0',
  ])('%j is sk-a1b2', (pasted) => expect(pastedKeySchema.parse(pasted)).toBe('sk-a1b2'));

  test.each(['<your DeepSeek key>', 'sk-...', 'sk-ab…yz', '$OPENAI_API_KEY', 'your-api-key-here', 'sk-xxxxxxxxxxxx'])(
    '%j is a placeholder',
    (pasted) => expect(() => pastedKeySchema.parse(pasted)).toThrow('placeholder'),
  );

  test.each(['sk-a1\r\nx-other: 1', 'sk a1', 'sk-ä1'])('%j cannot be sent as a header', (pasted) => {
    expect(() => pastedKeySchema.parse(pasted)).toThrow('Copy it again');
  });
});
