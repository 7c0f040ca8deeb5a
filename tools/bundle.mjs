// Bundles one project into dist/NAME.cjs. Usage: node tools/bundle.mjs PROJECT_ROOT NAME [--lazy]
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build, transform } from 'esbuild';

const [root, name, mode] = process.argv.slice(2);
const outfile = `dist/${name}.cjs`;

/** A service's identifiers stay as they are, so that a stack trace can be read. */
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
    const text = String(parts).slice(...PARTS[id]);
    eval(text.replace(/@@([0-9a-f]{4})/g, (_, code) => String.fromCharCode(parseInt(code, 16))))(loaded.get(id), load);
  }
  return loaded.get(id).exports;
}
load('./main.js');
`;

const OPENING = 'function parts() {/*\n';

/**
 * Writes as two at signs and four digits what would end the comment, and what is not ASCII: one character beyond Latin-1
 * would make V8 hold the whole file in two bytes a character.
 * @param {string} code
 */
function commentSafe(code) {
  const escape = (/** @type {string} */ char) => `@@${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return code.replace(/[\u0080-\uffff]|(?<=\*)\/|@(?=@)/g, escape);
}

/** @param {import('esbuild').OutputFile} file */
async function partOf({ path, text }) {
  const source = text
    .replace(/^#!.*/, '')
    .replace(/\bimport\(("\.\/part-\w+\.js")\)/g, 'Promise.resolve().then(()=>require($1))');
  // For "node", each list of exports would be written twice. Warnings were given by the build.
  const { code } = await transform(source, {
    ...OUTPUT,
    // The command prints no stack traces, and there is a third less to parse.
    minifyIdentifiers: true,
    format: 'cjs',
    platform: 'neutral',
    logLevel: 'error',
  });
  const part = `(function(module,require){${code}\n})\n//# sourceURL=${basename(path)}\n`;
  return { id: `./${basename(path)}`, text: commentSafe(part) };
}

/**
 * Commander loads node:child_process for subcommands that are programs of their own, and there are none.
 * @type {import('esbuild').Plugin}
 */
const LATE_CHILD_PROCESS = {
  name: 'late-child-process',
  setup(builder) {
    const namespace = 'late';
    builder.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      importer.includes('/node_modules/commander/') ? { path, namespace } : undefined,
    );
    builder.onLoad({ filter: /./, namespace }, () => ({
      contents: "exports.spawn = (...args) => require('child_process').spawn(...args);",
    }));
  },
};

/**
 * V8 parses all the code in a file, even what never runs. So the program is split at each import(), and the
 * parts are kept in a comment, which V8 passes over fastest, until they are needed.
 */
async function bundleLazily() {
  const { outputFiles } = await build({
    ...INPUT,
    ...OUTPUT,
    format: 'esm',
    splitting: true,
    plugins: [LATE_CHILD_PROCESS],
    chunkNames: 'part-[hash]',
    outdir: 'dist',
    write: false,
  });
  const parts = await Promise.all(outputFiles.map(partOf));
  let end = OPENING.length;
  const places = Object.fromEntries(parts.map(({ id, text }) => [id, [end, (end += text.length)]]));
  const comment = `${OPENING}${parts.map(({ text }) => text).join('')}*/}`;
  const text = `#!/usr/bin/env node\n'use strict';\nconst PARTS = ${JSON.stringify(places)};\n${LOADER}${comment}\n`;
  mkdirSync('dist', { recursive: true });
  writeFileSync(outfile, text, { mode: 0o755 });
}

await (mode === '--lazy' ? bundleLazily() : build({ ...INPUT, ...OUTPUT, outfile }));
