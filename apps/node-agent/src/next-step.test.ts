import { INTERRUPTED_WRITE } from '@hostkeel/host';
import { nextStep } from './next-step.js';

it.each([
  [INTERRUPTED_WRITE, true],
  [`${INTERRUPTED_WRITE}; while undoing, the disk is full`, undefined],
])('asks for a second try only after a clean undo: %s', (reason, interrupted) => {
  const { report } = nextStep(
    { update: { claim: 'a' } },
    { last: { id: 'a', result: 'rolled-back', reason } },
  );
  expect(report.rolledBack).toEqual({ claim: 'a', reason, unconfirmed: false, interrupted });
});
