import * as z from 'zod';
import { definePlugin, loadPlugins, PLUGIN_API_VERSION } from './index.js';

const greeting = definePlugin({
  name: 'greeting',
  apiVersion: PLUGIN_API_VERSION,
  settings: z.object({ text: z.string().default('hello') }),
  provide: ({ text }) => ({ sources: [{ scheme: 'greet', read: async () => Buffer.from(text) }] }),
});

const modules = (plugins) =>
  new Map(Object.entries(plugins).map(([name, plugin]) => [name, async () => ({ default: plugin })]));

it.each([
  [undefined, 'hello'],
  [{ text: 'hi' }, 'hi'],
])('starts a plugin with settings %j', async (settings, expected) => {
  const registry = await loadPlugins([{ module: 'a', settings }], modules({ a: greeting }));
  expect(registry.plugins).toEqual([
    {
      name: 'greeting',
      module: 'a',
      apiVersion: 1,
      provides: { sources: ['greet'], generators: [], gates: [], builders: [], backEnds: [] },
    },
  ]);
  expect(String(await registry.sources.get('greet').read({ url: 'greet:', httpHeaders: [] }))).toBe(expected);
});

const broken = () => {
  throw new Error('no disk');
};

it.each([
  ['a missing module', {}, undefined, /^plugin hostkeel-test-a: cannot load it/],
  [
    'a module that is no plugin',
    { 'hostkeel-test-a': {} },
    undefined,
    /^plugin hostkeel-test-a: its default export/,
  ],
  [
    'another API version',
    { 'hostkeel-test-a': { ...greeting, apiVersion: 9 } },
    undefined,
    /^plugin greeting: .* API 9/,
  ],
  ['bad settings', { 'hostkeel-test-a': greeting }, { text: 1 }, /^plugin greeting: bad settings: text: /],
  ['needless settings', { 'hostkeel-test-a': { ...greeting, settings: undefined } }, {}, /takes no settings/],
  [
    'a failing start',
    { 'hostkeel-test-a': { ...greeting, provide: broken } },
    undefined,
    /^plugin greeting: .*no disk/,
  ],
])('names the plugin on %s', async (_, plugins, settings, message) => {
  await expect(loadPlugins([{ module: 'hostkeel-test-a', settings }], modules(plugins))).rejects.toThrow(
    message,
  );
});

it('refuses a repeated plugin, and two that serve one scheme', async () => {
  const builtIn = modules({ a: greeting, b: { ...greeting, name: 'other' } });
  await expect(loadPlugins([{ module: 'a' }, { module: 'a' }], builtIn)).rejects.toThrow(/listed twice/);
  await expect(loadPlugins([{ module: 'a' }, { module: 'b' }], builtIn)).rejects.toThrow(
    /^plugin other: .*"greet:"/,
  );
});

it.each([
  ['waits', () => new Promise(() => undefined), /no answer in 0.5 s/],
  [
    'loops',
    () => {
      for (;;);
    },
    /stopped after running for 0.5 s/,
  ],
])('names a plugin whose provide or settings schema %s for ever', async (_, hang, cause) => {
  for (const part of [{ provide: hang }, { settings: { '~standard': { validate: hang } } }]) {
    const { message } = await loadPlugins(
      [{ module: 'a' }],
      modules({ a: { ...greeting, ...part } }),
      500,
    ).catch((error) => error);
    expect(message).toMatch(/^plugin greeting: it failed to start/);
    expect(message).toMatch(cause);
  }
});

it('names a module whose import never ends', async () => {
  const builtIn = new Map([['a', () => new Promise(() => undefined)]]);
  await expect(loadPlugins([{ module: 'a' }], builtIn, 10)).rejects.toThrow(/^plugin a: .*no answer/);
});

it.each([
  [undefined, /expected object/],
  [{ gates: {} }, /gates: .*array/],
  [{ sources: [{ scheme: 'a' }] }, /sources.0.read: /],
  [{ backEnds: [{ name: 'a', images: {} }] }, /backEnds.0.images.status: /],
])('refuses a plugin that provides %j', async (provided, message) => {
  const builtIn = modules({ a: { ...greeting, provide: () => provided } });
  await expect(loadPlugins([{ module: 'a' }], builtIn)).rejects.toThrow(message);
});
