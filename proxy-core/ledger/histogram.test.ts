import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addSample, distributionOf, histogramText, parseHistogram } from './histogram';

function textOf(samples) {
  const histogram = new Map();
  for (const sample of samples) addSample(histogram, sample);
  return histogramText(histogram);
}

test('percentiles of joined histograms are within 2% of those of all their samples', () => {
  const samples = fc.array(fc.double({ min: 0.01, max: 3_600_000, noNaN: true }), { minLength: 1, maxLength: 150 });
  const property = fc.property(samples, samples, (some, others) => {
    const all = [...some, ...others].sort((a, b) => a - b);
    const { percentiles, bins } = distributionOf(parseHistogram(`${textOf(some)},${textOf(others)}`));
    for (const percent of [50, 90, 99]) {
      const exact = all[Math.ceil((all.length * percent) / 100) - 1];
      expect(Math.abs(percentiles[`p${percent}`] / exact - 1)).toBeLessThan(0.02);
    }
    expect(bins.reduce((sum, bin) => sum + bin.count, 0)).toBe(all.length);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('what was not measured is no sample', () => {
  expect(distributionOf(parseHistogram(textOf([null, Number.NaN, Number.POSITIVE_INFINITY])))).toEqual({
    percentiles: null,
    bins: [],
  });
});
