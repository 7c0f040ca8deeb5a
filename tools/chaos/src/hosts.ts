import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** No rule covers the first, so a change to it drains and reboots. The second only restarts a service. */
export const FILES = { rebooting: '/etc/chaos/boot', noDrain: '/etc/app/chaos' };

// A recorded host runs this just before it counts a boot. The pause gives faults a reboot to land in.
const REBOOT_PROGRAM = `#!/bin/sh
cd "\${0%/*}/../.." || exit 1
state=var/lib/hostkeel
echo "$(cat $state/recorded/boots 2>/dev/null || echo 0) $(cat $state/transaction/id) $(cat .${FILES.rebooting})" >>opt/reboots
sleep 0.2
`;

export interface Reboot {
  claim: string;
  /** What the rebooting file held. */
  content: string;
}

export function readHostFile(root: string, path: string): string | undefined {
  return existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : undefined;
}

/** Has the host note, for each reboot, the transaction that asked for it. */
export function noteReboots(root: string): void {
  mkdirSync(join(root, 'opt/stand-ins'), { recursive: true });
  writeFileSync(join(root, 'opt/stand-ins/reboot'), REBOOT_PROGRAM, { mode: 0o755 });
}

/** An agent that is killed in mid-reboot leaves a note and no boot, so the last note of each boot counts. */
export function rebootsOf(root: string): Reboot[] {
  const notes = (readHostFile(root, 'opt/reboots') ?? '').split('\n').map((line) => line.split(' '));
  const boots = Number(readHostFile(root, 'var/lib/hostkeel/recorded/boots') ?? 0);
  return Array.from({ length: boots }, (_, boot) => {
    const [, claim = '', content = ''] = notes.findLast(([left]) => left === String(boot)) ?? [];
    return { claim, content };
  });
}

export function rebootViolations(node: string, reboots: Reboot[], mayReboot: ReadonlySet<string>): string[] {
  return reboots.flatMap(({ claim, content }, index) => {
    if (reboots.slice(0, index).some((earlier) => earlier.claim === claim))
      return [`Update ${claim} rebooted ${node} twice.`];
    if (reboots[index - 1]?.content === content)
      return [`${node} rebooted again for ${content}, under claim ${claim}.`];
    return mayReboot.has(`${node}/${claim}`)
      ? []
      : [`${node} rebooted under claim "${claim}", which was never granted on a cordoned node.`];
  });
}
