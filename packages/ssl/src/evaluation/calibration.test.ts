import { expect, it } from 'vitest';
import { calibrationBins, calibrationError } from './calibration.ts';

it('compares predicted and observed shares in bins of equal count', () => {
  const bins = calibrationBins([1, 0, 0.5, 0.25], [true, false, true, true], 2);
  expect(bins).toEqual([
    { dialogs: 2, predicted: 0.125, observed: 0.5 },
    { dialogs: 2, predicted: 0.75, observed: 1 },
  ]);
  expect(calibrationError(bins)).toBe(0.3125);
});
