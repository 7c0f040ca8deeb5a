import { fuzzText } from '@hostkeel/testing/fuzz';
import { openings, windowProblems } from './window.js';

it('opens every window that it accepts', () => {
  fuzzText(['Fri-Mon|22:30|4:00|Europe/Berlin', 'sunday|00:00|24:00'], (text) => {
    const [day, start = '', end = '', timeZone] = text.split('|');
    const window = { days: [day], start, end, timeZone };
    if (windowProblems(window, 'window').length === 0)
      expect(openings(window, new Date(1e12))).not.toEqual([]);
  });
});
