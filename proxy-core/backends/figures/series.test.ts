import fc from 'fast-check';
import { Gauge, Registry } from 'prom-client';
import { expect, test } from 'vitest';
import { parseSeries } from './series';

const parse = async (text) => (await parseSeries(text, new Set(['a:b']))).get('a:b');

test('numbers, labels, timestamps and line ends are read as servers write them', async () => {
  const page =
    '# HELP a:b x\r\na:b 8.1e+06\r\na:b_total 7\na:b{x="1",y="} 9, z=\\"",} 2 1700000000\na:b { x = "2" }\t0.5';
  expect(await parse(page)).toEqual([
    { labels: {}, value: 8_100_000 },
    { labels: { x: '1', y: '} 9, z=\\"' }, value: 2 },
    { labels: { x: '2' }, value: 0.5 },
  ]);
});

test.each(['NaN', '+Inf', '-1', '1e999', '', '0x10', '1,5', '{x="1"', 'e'])(
  'a value of %j is no series',
  async (value) => {
    expect(await parse(`a:b ${value}`)).toBeUndefined();
  },
);

test('too many series are refused, since a sum of some would be wrong', async () => {
  await expect(parse('a:b{model_name="some model"} 1\n'.repeat(20_000))).rejects.toThrow('too many series');
});

test('a long page gives other work its turns', async () => {
  let turns = 0;
  let parsing = true;
  const count = () => parsing && setImmediate(() => ++turns && count());
  count();
  await parse('other 1\n'.repeat(50_000));
  parsing = false;
  expect(turns).toBeGreaterThan(20);
});

test('whatever a client library writes is read back, and no label can pose as another', async () => {
  const label = fc.string({ unit: fc.constantFrom(...'a"\\{},= \n9é'), maxLength: 12 });
  const property = fc.asyncProperty(
    label,
    fc.double({ min: 0, noNaN: true, noDefaultInfinity: true }),
    async (x, value) => {
      const registry = new Registry();
      new Gauge({ name: 'a:b', help: 'x', labelNames: ['x', 'rank'], registers: [registry] }).set(
        { x, rank: '0' },
        value,
      );
      expect(await parse(await registry.metrics())).toEqual([{ labels: { x: expect.any(String), rank: '0' }, value }]);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 150 });
});

test('garbage never throws, and never gives a value that is not an amount', async () => {
  const page = fc.string({ unit: fc.constantFrom('a:b', ...'{}",= \n\r\\-+.e19\0'), maxLength: 40 });
  const property = fc.asyncProperty(page, async (text) => {
    expect(((await parse(`a:b${text}`)) ?? []).filter(({ value }) => !(value >= 0 && value < Infinity))).toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});
