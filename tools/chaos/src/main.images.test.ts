import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { bundlePath } from '@hostkeel/programs';
import { describeWith, scratchDirectory } from '@hostkeel/testing';
import { KINDS } from './schedule.js';

jest.setTimeout(600_000);

function chaos(...args) {
  const dir = scratchDirectory();
  const command = [bundlePath('chaos'), '--seed=1', '--nodes=6', '--json', `--dir=${dir}`, ...args];
  return new Promise((resolve, reject) => {
    execFile(process.execPath, command, { timeout: 570_000 }, (error, stdout, stderr) => {
      if (stdout) resolve({ status: error?.code ?? 0, report: JSON.parse(stdout), stderr, dir });
      else reject(new Error(stderr));
    });
  });
}

describeWith(['kubernetes', 'redis'], 'npm run chaos', () => {
  it('keeps the budget and converges under every kind of fault', async () => {
    const { status, report } = await chaos('--faults=20');
    expect(report.violations).toEqual([]);
    expect(status).toBe(0);
    expect(KINDS.filter((kind) => !(report.faults.byKind[kind] > 0))).toEqual([]);
    const { faults, nodes, upsets } = report;
    for (const count of [
      faults.inFlight,
      nodes.updates,
      nodes.cordons,
      nodes.reboots,
      upsets.secrets,
      upsets.sccs,
    ])
      expect(count).toBeGreaterThan(0);
    expect(report.mostAtOnce).toEqual({ worker: 1, wide: 2 });
  });

  it('fails, with the evidence, when the slot check is taken out', async () => {
    const { status, report, stderr, dir } = await chaos('--faults=20', '--without-slot-check');
    expect(report.violations).toEqual([
      expect.stringMatching(
        /^The budget of pool \w+ is \d, and \d nodes are disrupted at revision \d+: node-/,
      ),
    ]);
    expect(status).toBe(3);
    expect(stderr).toContain(`Seed 1 failed. ${dir} is kept`);
    expect(existsSync(join(dir, 'logs/policy-service-2.log'))).toBe(true);
  });
});
