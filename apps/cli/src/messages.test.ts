import { config, directoryOf, hostkeel } from '../test/cli.js';

const BAD = config('50-a', 'worker', { kernelType: '$6$saltsalt$SECRET0123456789abcdef' });

it.each([
  ['lint', () => []],
  ['lint', () => ['-o', 'json']],
  ['render', () => []],
  ['apply', () => ['--root', directoryOf({})]],
  ['plan', () => ['--from', directoryOf({})]],
])('hides a password hash that a message of %s quotes (%#)', async (command, more) => {
  const { status, out, err } = await hostkeel([command, '-f', '-', ...more()], BAD);
  expect(status).toBe(1);
  expect(out + err).toContain('(password hash)');
  expect(out + err).not.toContain('SECRET');
});
