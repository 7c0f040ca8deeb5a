import { posix } from 'node:path';
import type { DesiredHost } from '@hostkeel/host-model';
import type { Claims } from '../plan/claims.js';
import type { Draft } from '../plan/draft.js';
import { complete, serviceWithout } from './completion.js';
import { flagsOf, lastFlag } from './kubelet-flags.js';

/** The program of an ExecStart, if that is the kubelet itself. A wrapper might not pass a flag on. */
const KUBELET_PROGRAM = /^[-+!]*(\S*\/)?kubelet(?=\s|$)/;

/**
 * Gives the kubelet `--config-dir` where a config asks for that. systemd cannot add to a command line, and
 * only the node knows its own, so the drop-in that repeats it is completed here.
 */
export function claimConfigDirFlag(claims: Claims, { extras }: DesiredHost): void {
  const wanted = extras?.requires?.find((each) => each.type === 'KubeletReads' && each.unitDropIn);
  if (wanted?.type !== 'KubeletReads' || wanted.unitDropIn === undefined) return;
  const { subject, unitDropIn, path } = wanted;
  claims.findings.attempt(subject, () => {
    complete(claims, unitDropIn, (text) => text + startLines(claims.draft, unitDropIn, posix.dirname(path)));
  });
}

function startLines(draft: Draft, dropIn: string, directory: string): string {
  const service = serviceWithout(draft, dropIn);
  const line = service?.execStart?.text ?? '';
  if (!service || !KUBELET_PROGRAM.test(line) || lastFlag(flagsOf(service.command), 'config-dir')) return '';
  // The kubelet follows a symlink to its directory only if the path ends in a slash.
  const end = draft.at(draft.resolveParents(directory)).kind === 'symlink' ? '/' : '';
  // First, so that a flag which the administrator adds later still wins.
  const extended = line.replace(KUBELET_PROGRAM, (program) => `${program} --config-dir=${directory}${end}`);
  return `ExecStart=\nExecStart=${extended}\n`;
}
