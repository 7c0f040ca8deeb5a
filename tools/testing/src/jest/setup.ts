import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';

// Jest loads this file without its module mapper, so it can import nothing from the workspace.

interface GlobalConfig {
  rootDir: string;
  testPathPatterns: { toExecutor: (options: { rootDir: string }) => { isMatch: (path: string) => boolean } };
}

/** Their suites run every service. Any other suite runs at most the bundle of its own project. */
const RUN_THE_CLUSTER = ['e2e', 'local-cluster', 'demo', 'bench', 'chaos', 'guest'];

export default function setup(config: GlobalConfig, { roots }: { roots: string[] }): void {
  // Nx has built what its task depends on, and a second build would disturb tasks that run in parallel.
  if (!process.env.NX_TASK_TARGET_PROJECT) build(config.rootDir, bundlesFor(config, roots));
  const run = mkdtempSync(join(tmpdir(), 'hostkeel-test-'));
  // A test that runs as root may hand a scratch directory to another user.
  chmodSync(run, 0o711);
  process.env.HOSTKEEL_TEST_RUN = run;
}

function bundlesFor({ rootDir, testPathPatterns }: GlobalConfig, roots: string[]): string[] {
  const patterns = testPathPatterns.toExecutor({ rootDir });
  const suites = roots
    .flatMap((root) => readdirSync(root, { recursive: true, encoding: 'utf8' }).map((n) => resolve(root, n)))
    .filter((path) => path.endsWith('.test.ts') && patterns.isMatch(path));
  const projects = ['apps', 'tools'].flatMap((group) =>
    readdirSync(join(rootDir, group)).map((name) => join(rootDir, group, name)),
  );
  const tested = projects.filter((project) => suites.some((suite) => suite.startsWith(`${project}/`)));
  return (tested.some((project) => RUN_THE_CLUSTER.includes(basename(project))) ? projects : tested)
    .filter((project) => existsSync(join(project, 'src/main.ts')))
    .map((project) => basename(project));
}

function build(workspace: string, projects: string[]): void {
  if (projects.length === 0) return;
  const args = ['run-many', '--targets=build', `--projects=${projects.join(',')}`];
  const nx = spawnSync(join(workspace, 'node_modules/.bin/nx'), args, { cwd: workspace, encoding: 'utf8' });
  if (nx.error) throw nx.error;
  if (nx.status !== 0) throw new Error(`The bundles under test do not build:\n${nx.stdout}${nx.stderr}`);
}
