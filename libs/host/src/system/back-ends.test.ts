import { Interrupted } from '@hostkeel/host-model';
import { findServing as forArguments } from '../boot/serving.js';
import { chooseImage } from '../image/choose.js';
import { findServing as forPackages } from '../packages/serving.js';

function failingWith(error) {
  const fail = () => Promise.reject(error);
  const backEnd = {
    name: 'tool',
    images: { status: fail },
    packages: { installed: fail },
    kernelArguments: { configured: fail },
  };
  return { backEnds: [{ name: 'other' }, backEnd], programs: {} } as never;
}

describe.each([
  ['images', (tools) => chooseImage(tools, 'registry.example/os:1', undefined)],
  ['packages', (tools) => forPackages(tools)],
  ['kernel arguments', (tools) => forArguments(tools)],
])('the search for a back end for %s', (_, find) => {
  it('passes on a stop, which says nothing about the host', async () => {
    await expect(find(failingWith(new Interrupted('told to stop')))).rejects.toThrow(Interrupted);
  });

  it('gives any other failure as the cause', async () => {
    const cause = await find(failingWith(new Error('it broke'))).catch(String);
    expect(cause).toContain('tool: it broke');
    expect(cause).not.toContain('other');
  });
});
