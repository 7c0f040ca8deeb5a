import { preparedAnswer, refusedAnswer } from './answers.js';

const REBOOT = { drain: true, actions: [{ type: 'Reboot' }] };
const removing = (name) =>
  preparedAnswer([{ kind: 'kernelArgument', name, change: 'removed' }], REBOOT, {
    warnings: [`${name} goes`],
  });

it.each([
  ['rootpw=$6$saltsalt$SECRET0123456789abcdef', 'rootpw=(password hash)'],
  ['rd.iscsi.password=SECRET', 'rd.iscsi.password=(password)'],
  [`proxy=http://me:SECRET${'x'.repeat(3000)}@proxy`, 'proxy=http://me:(password)@proxy'],
])('stores no password of a kernel argument (%#)', (argument, stored) => {
  expect(removing(argument)).toMatchObject({ changes: [{ name: stored }], warnings: [`${stored} goes`] });
  expect(refusedAnswer('a', `cannot set ${argument}`).message).toBe(`cannot set ${stored}`);
});

it('gives an id against which no password can be guessed', () => {
  expect(removing('rd.iscsi.password=one').id).toBe(removing('rd.iscsi.password=two').id);
});
