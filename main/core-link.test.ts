import { once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { StartError } from '../proxy-core/contract/start';
import { CoreLink } from './core-link';

/** Answers every call with its name, and has an event stream that the test writes and ends. */
function scriptedCore(name: string, hosted: boolean) {
  const events = new TransformStream();
  const writer = events.writable.getWriter();
  return {
    hosted,
    api: async ({ path }) => new Response(path === '/v1/events' ? events.readable : name),
    close: async () => writer.abort().then(() => `${name} failed`),
    send: (text: string) => writer.write(Buffer.from(text)),
    die: () => writer.abort(new Error('gone')),
  };
}

function linkTo(...outcomes) {
  const link = new CoreLink(async () => {
    const next = outcomes.shift();
    if (next instanceof Error) throw next;
    return next;
  });
  return { link, running: link.run() };
}

test('events come out whole, wherever the reads are cut', async () => {
  const core = scriptedCore('first', true);
  const { link, running } = linkTo(core);
  const heard = once(link, 'live');
  await core.send(': hello\n\ndata: {"type":"changed",');
  await core.send('"topic":"usage"}\n\n');
  expect(await heard).toEqual([{ type: 'changed', topic: 'usage' }]);
  await link.close();
  await running;
});

test('a crashed core is replaced, and the cause is told', async () => {
  const first = scriptedCore('first', true);
  const { link } = linkTo(first, scriptedCore('second', true));
  await once(link, 'connected');
  await first.die();
  expect(await once(link, 'restarted')).toEqual(['first failed']);
  expect(await (await link.api({ path: '/v1/status' })).text()).toBe('second');
});

test('the app takes over once a departing owner has let go of the data folder', async () => {
  const owner = scriptedCore('owner', false);
  const { link } = linkTo(owner, new StartError('still held'), scriptedCore('ours', true));
  await once(link, 'connected');
  await owner.die();
  await once(link, 'tookOver');
  expect(await (await link.api({ path: '/v1/status' })).text()).toBe('ours');
});

test('a core that keeps crashing is given up', async () => {
  const cores = Array.from({ length: 9 }, (_, index) => scriptedCore(`core ${index + 1}`, true));
  for (const core of cores) await core.die();
  await expect(linkTo(...cores).running).rejects.toThrow('The relay keeps crashing: core 5 failed');
});

test('a first start that is refused is not tried again', async () => {
  await expect(linkTo(new StartError('bad variable'), scriptedCore('never', true)).running).rejects.toThrow(
    'bad variable',
  );
});

test('a core is told to close once, however often the user quits', async () => {
  const core = scriptedCore('first', true);
  const close = vi.spyOn(core, 'close');
  const { link, running } = linkTo(core);
  await once(link, 'connected');
  await Promise.all([link.close(), link.close(), running]);
  expect(close).toHaveBeenCalledOnce();
});
