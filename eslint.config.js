import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const tests = ['**/*.test.ts', '**/test/**/*.ts'];
const pure = [
  'libs/{api,builds,butane,credentials,disruption,host-model,ignition,image,manifests,overview,profiles,render,rollout,scc,template}/src/**/*.ts',
];
const clients = ['@kubernetes/*', 'bullmq', 'ioredis'];

// apps -> adapters -> pure libraries. Plugins see only the plugin API and pure libraries.
const depConstraints = [
  { sourceTag: 'type:pure', onlyDependOnLibsWithTags: ['type:pure'], bannedExternalImports: clients },
  { sourceTag: 'type:plugin-api', onlyDependOnLibsWithTags: ['type:pure'] },
  { sourceTag: 'type:plugin', onlyDependOnLibsWithTags: ['type:plugin-api', 'type:pure'] },
  { sourceTag: 'type:plugin-set', onlyDependOnLibsWithTags: ['type:plugin', 'type:plugin-api'] },
  { sourceTag: 'type:adapter', onlyDependOnLibsWithTags: ['type:adapter', 'type:plugin-api', 'type:pure'] },
  {
    sourceTag: 'type:app',
    onlyDependOnLibsWithTags: [
      'type:adapter',
      'type:plugin',
      'type:plugin-set',
      'type:plugin-api',
      'type:pure',
    ],
  },
  { sourceTag: 'type:tool', onlyDependOnLibsWithTags: ['type:tool', 'type:adapter', 'type:pure'] },
  // What runs on every node stays small and has no way to reach the API server or Redis.
  { sourceTag: 'runs-on:node', notDependOnLibsWithTags: ['runs-on:center'], bannedExternalImports: clients },
];

const WHOLE_ZOD = {
  selector: "ImportDeclaration[source.value='zod'][importKind='value'] > ImportSpecifier[imported.name='z']",
  message: "This bundles all of zod. Write: import * as z from 'zod'.",
};

export default defineConfig(
  { ignores: ['dist', '.nx', 'coverage', 'libs/contracts/src/gen', '**/fixtures'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: tests,
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: {
      parserOptions: {
        project: ['./tsconfig.json', './libs/page/tsconfig.json'],
        tsconfigRootDir: import.meta.dirname,
      },
    },
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': [
        'error',
        { depConstraints, checkDynamicDependenciesExceptions: ['@hostkeel/*'] },
      ],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      'no-restricted-syntax': ['error', WHOLE_ZOD],
      '@typescript-eslint/no-unnecessary-condition': ['error', { allowConstantLoopConditions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  // It is no project of the workspace: it imports the packed API.
  { files: ['deploy/example-plugin/**/*.ts'], rules: { '@nx/enforce-module-boundaries': 'off' } },
  {
    files: pure,
    ignores: tests,
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            { regex: '^node:(?!(crypto|zlib|path|buffer|util)$)', message: 'Pure libraries do no I/O.' },
          ],
        },
      ],
      'no-restricted-globals': ['error', 'process', 'fetch', 'setTimeout', 'setInterval', 'performance'],
      'no-restricted-syntax': [
        'error',
        WHOLE_ZOD,
        {
          selector:
            "MemberExpression[object.name='Date'][property.name='now'], NewExpression[callee.name='Date'][arguments.length=0]",
          message: 'Pure libraries have no clock: take the time as an argument.',
        },
      ],
    },
  },
  {
    files: tests,
    extends: [tseslint.configs.recommended],
    languageOptions: { globals: globals.jest },
  },
);
