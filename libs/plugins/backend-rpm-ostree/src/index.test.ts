import { Interrupted } from '@hostkeel/host-model';
import plugin from './index.js';

const { images, upgrades } = plugin.provide(undefined).backEnds[0];
const statusOf = (fields) => {
  const deployments = [{ osname: 'fedora-coreos', checksum: 'c0', serial: 0, booted: true, ...fields }];
  return images.status({ has: () => true, run: async () => JSON.stringify({ deployments }) });
};
const withReference = (reference) =>
  statusOf({ 'container-image-reference': reference, 'container-image-reference-digest': 'sha256:ab' });

describe('the rpm-ostree back end', () => {
  it.each([
    'ostree-unverified-registry:',
    'ostree-unverified-image:docker://',
    'ostree-unverified-image:registry:',
    'ostree-image-signed:docker://',
    'ostree-remote-registry:fedora:',
    'ostree-remote-image:fedora:docker://',
  ])('reads %s, and pins the way back to the digest', async (prefix) => {
    expect((await withReference(`${prefix}host:5000/os:stable`)).booted).toMatchObject({
      image: 'host:5000/os:stable',
      source: [`${prefix}host:5000/os@sha256:ab`],
    });
  });

  it('returns to an image in local storage by its name', async () => {
    const reference = 'ostree-unverified-image:containers-storage:localhost/os';
    expect((await withReference(reference)).booted).toMatchObject({
      image: 'localhost/os',
      source: [reference],
    });
  });

  it('returns to the same commit of an ostree branch, without its layered packages', async () => {
    const { booted } = await statusOf({ origin: 'fedora:coreos/stable', 'base-checksum': 'b0' });
    expect(booted).toMatchObject({ id: 'fedora-coreos c0.0', source: ['fedora:coreos/stable', 'b0'] });
  });

  it('leaves an upgrade to another back end if it has no deployment, but not if it was told to stop', async () => {
    const ask = (error) =>
      upgrades.resolve({} as never, { has: () => true, run: () => Promise.reject(error) });
    expect(await ask(new Error('not booted from ostree'))).toBeUndefined();
    await expect(ask(new Interrupted('told to stop'))).rejects.toThrow(Interrupted);
  });

  it('goes on demanding signatures', async () => {
    const status = await withReference('ostree-image-signed:docker://host/os');
    expect(images.sourceOf('host/new', status)).toEqual(['ostree-image-signed:docker://host/new']);
  });
});
