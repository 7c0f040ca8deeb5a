// The entry point of "npm start", "npm test" and the other scripts that run a program. It has to run on a
// fresh clone, so it is plain JavaScript that imports only from Node.js.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const workspace = fileURLToPath(new URL('..', import.meta.url));

/** @type {Record<string, string | undefined>} */
const PROGRAMS = {
  start: 'dist/demo.cjs',
  cluster: 'dist/local-cluster.cjs',
  bench: 'dist/bench.cjs',
  chaos: 'dist/chaos.cjs',
  test: 'node_modules/jest/bin/jest.js',
};

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(1);
}

function checkNode() {
  if (process.versions.node.localeCompare('20.19.0', 'en', { numeric: true }) >= 0) return;
  fail(`Hostkeel needs Node.js 20.19 or later, and this is ${process.versions.node}. Install a newer one.`);
}

/**
 * @param {string} path
 * @returns {Record<string, { version?: string, optional?: boolean } | undefined>}
 */
function packagesIn(path) {
  const file = join(workspace, path);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {};
}

/** npm's own list of what it installed is written last, so an interrupted install is not current either. */
function isInstallCurrent() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(([path, wanted]) => {
    if (!wanted || !path.includes('node_modules/')) return true;
    const found = installed[path];
    return found ? found.version === wanted.version : wanted.optional;
  });
}

/** @param {string} path */
function modified(path) {
  return lstatSync(join(workspace, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/**
 * Nx rewrites the bundles even on a cache hit, which another cluster that is starting could trip over.
 * @param {string} [only] The one project that matters.
 */
function isBuildCurrent(only) {
  const sources = ['apps', 'libs', 'tools'].flatMap((group) =>
    readdirSync(join(workspace, group), { recursive: true }).map((name) => `${group}/${name}`),
  );
  // The page is built in its own directory.
  const inputs = sources.filter((path) => !/^libs\/page(\/dist|$)/.test(path));
  const newest = Math.max(...[...inputs, 'nx.json', 'package.json', 'package-lock.json'].map(modified));
  return sources.every((path) => {
    const project = /^[^/]+\/([^/]+)\/src\/main\.ts$/.exec(path)?.[1];
    return !project || (only && project !== only) || modified(`dist/${project}.cjs`) > newest;
  });
}

/**
 * Shows npm's output only when it fails.
 * @param {string} doing
 * @param {string[]} args
 */
function npm(doing, args) {
  console.error(`${doing}...`);
  const result = spawnSync('npm', args, { cwd: workspace, encoding: 'utf8', maxBuffer: Infinity });
  if (result.error) fail(`npm could not be run: ${result.error.message}`);
  if (result.status !== 0) fail(`${result.stdout}${result.stderr}"npm ${args.join(' ')}" failed.`);
}

function install() {
  if (!isInstallCurrent()) npm('Installing dependencies', ['ci', '--include=dev', '--no-audit', '--no-fund']);
}

checkNode();
const [command = ''] = process.argv.splice(2, 1);
if (command === 'bundle-cli') {
  if (!isBuildCurrent('cli')) {
    install();
    npm('Building', ['run', 'build', '--', '--projects=cli']);
  }
  process.exit(0);
}

const program = join(
  workspace,
  PROGRAMS[command] || fail('Usage: node tools/run.mjs start|cluster|bench|chaos|test ...'),
);

// A cluster must be stoppable whatever state the source is in.
const onlyStopping = command === 'cluster' && process.argv[2] === 'down' && existsSync(program);
if (!onlyStopping) {
  install();
  // Jest's own setup builds what the chosen suites run.
  if (command !== 'test' && !isBuildCurrent()) npm('Building', ['run', 'build']);
}

// npm runs a script at the root of the package, but a relative --dir starts where the user typed it.
const { INIT_CWD, npm_lifecycle_event: script } = process.env;
if (['cluster', 'chaos'].includes(command) && script === command && INIT_CWD) process.chdir(INIT_CWD);

// In this process, so that signals and the exit status need no relaying.
void import(pathToFileURL(program).href);
