// Jest loads CommonJS, so packages that ship only ES modules are compiled along with the source.
const esModulesOnly = [
  '@kubernetes/client-node',
  'openid-client',
  'oauth4webapi',
  'jose',
  '@peculiar',
  'asn1js',
  'pvtsutils',
  'pvutils',
];

export default {
  roots: ['apps', 'libs', 'tools'],
  testMatch: ['**/*.test.ts'],
  // These need root and system packages: see the other jest.*.config.js.
  testPathIgnorePatterns: [
    '/node_modules/',
    '/apps/e2e/guest/',
    '/tools/guest/',
    '\\.(images|vm)\\.test\\.ts$',
  ],
  testTimeout: 60_000,
  // Most suites wait on servers, so a second worker pays even on two cores.
  maxWorkers: 2,
  globalSetup: './tools/testing/src/jest/setup.ts',
  globalTeardown: './tools/testing/src/jest/teardown.ts',
  transform: {
    '\\.(sh|txt)$': './tools/testing/src/jest/text-transform.mjs',
    '\\.[tj]s$': ['@swc/jest', { jsc: { target: 'es2023', parser: { syntax: 'typescript' } } }],
  },
  transformIgnorePatterns: [`/node_modules/(?!(${esModulesOnly.join('|')})/)`],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
};
