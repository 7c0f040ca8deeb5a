import type { DesiredHost } from '@hostkeel/host-model';
import type { Claims } from '../plan/claims.js';
import type { Draft } from '../plan/draft.js';
import { readService } from '../units/service.js';
import { complete, serviceWithout, unitOf } from './completion.js';
import { CONTAINERD_UNIT } from './runtime-containerd.js';

const VARIABLE = 'CONTAINERD_LOG_LEVEL';
const FLAG = `--log-level=\${${VARIABLE}}`;

/** containerd itself, or behind `env`. Another wrapper might not pass a flag on. */
const STARTS_CONTAINERD = /^[-+!]*((\S*\/)?env\s+(\w+=\S*\s+)*)?(\S*\/)?containerd(\s|$)/;

/** systemd cannot add to a command line, and only the node knows its own, so the drop-in is completed here. */
export function claimLogLevelFlag(claims: Claims, { extras }: DesiredHost): void {
  const wanted = extras?.requires?.find((each) => each.type === 'RuntimeReads' && each.what === 'logLevel');
  if (wanted?.type !== 'RuntimeReads' || !wanted.path || unitOf(wanted.path) !== CONTAINERD_UNIT) return;
  const dropIn = wanted.path;
  claims.findings.attempt(wanted.subject, () => {
    complete(claims, dropIn, (text) => text + startLines(claims.draft, dropIn));
  });
}

function startLines(draft: Draft, dropIn: string): string {
  const service = serviceWithout(draft, dropIn);
  const line = service?.execStart?.text ?? '';
  // The last --log-level wins, but containerd does not start with both spellings of it.
  if (!STARTS_CONTAINERD.test(line) || service?.command.some(({ text }) => /^--?l(=|$)/.test(text)))
    return '';
  return `ExecStart=\nExecStart=${line} ${FLAG}\n`;
}

export function logLevelProblems(dropIn: string, draft: Draft): string[] {
  const unit = unitOf(dropIn);
  const { execStart, environment } = readService(draft, unit) ?? {};
  if (!execStart) return [];
  const level = environment?.get(VARIABLE);
  if (!level || !draft.text(dropIn)?.includes(`${VARIABLE}=${level.text}\n`))
    return [`${level?.file ?? unit} overrides logLevel with its own ${VARIABLE}; remove that`];
  return unit !== CONTAINERD_UNIT || execStart.text.endsWith(FLAG)
    ? []
    : [
        `logLevel cannot be added to what ${execStart.file} starts; end that ExecStart with ${FLAG}, and remove any -l`,
      ];
}
