// Bundles one project into dist/NAME.cjs. Usage: node tools/bundle.mjs PROJECT_ROOT NAME [--lazy]
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build, transform } from 'esbuild';

const [root, name, mode] = process.argv.slice(2);
const outfile = `dist/${name}.cjs`;

/** Identifiers stay as they are, so that a stack trace can be read. */
const OUTPUT = /** @type {const} */ ({
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  logLevel: 'warning',
});
const INPUT = { entryPoints: [`${root}/src/main.ts`], bundle: true };

/** A direct eval, so that a part has this file's __filename, and its import() can load a plugin. */
const LOADER = `const loaded = new Map();
function load(id) {
  if (!Object.hasOwn(PARTS, id)) return require(id);
  if (!loaded.has(id)) {
    loaded.set(id, { exports: {} });
    eval(PARTS[id])(loaded.get(id), load);
  }
  return loaded.get(id).exports;
}
load('./main.js');
`;

/**
 * One character beyond Latin-1 would make V8 hold the whole file in two bytes a character.
 * @param {unknown} value
 */
function asciiJson(value) {
  const escape = (/** @type {string} */ char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, 1).replace(/[\u0080-\uffff]/g, escape);
}

/** @param {import('esbuild').OutputFile} file */
async function partOf({ path, text }) {
  const source = text
    .replace(/^#!.*/, '')
    .replace(/\bimport\(("\.\/part-\w+\.js")\)/g, 'Promise.resolve().then(()=>require($1))');
  // For "node", each list of exports would be written twice. Warnings were given by the build.
  const { code } = await transform(source, {
    ...OUTPUT,
    format: 'cjs',
    platform: 'neutral',
    logLevel: 'error',
  });
  return [`./${basename(path)}`, `(function(module,require){${code}\n})\n//# sourceURL=${basename(path)}`];
}

/**
 * V8 parses all the code in a file, even what never runs. So the program is split at each import(), and the
 * parts are kept as strings until they are needed.
 */
async function bundleLazily() {
  const { outputFiles } = await build({
    ...INPUT,
    ...OUTPUT,
    format: 'esm',
    splitting: true,
    chunkNames: 'part-[hash]',
    outdir: 'dist',
    write: false,
  });
  const parts = Object.fromEntries(await Promise.all(outputFiles.map(partOf)));
  const text = `#!/usr/bin/env node\n'use strict';\nconst PARTS = ${asciiJson(parts)};\n${LOADER}`;
  mkdirSync('dist', { recursive: true });
  writeFileSync(outfile, text, { mode: 0o755 });
}

await (mode === '--lazy' ? bundleLazily() : build({ ...INPUT, ...OUTPUT, outfile }));
