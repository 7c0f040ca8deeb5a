import type { SccBaseline } from '@hostkeel/api';
import { printable } from '@hostkeel/host-model';
import type { BaselineRow } from '@hostkeel/overview';
import { summarise } from '../../scc/status.js';

export function baselineRow(baseline: SccBaseline): BaselineRow {
  const { name, mode, ready, upgradeable, conditions, sccs } = summarise(baseline);
  const { metadata, status } = baseline;
  const said = conditions
    .filter(({ type }) => type === 'Ready' || (type === 'Upgradeable' && !upgradeable))
    .flatMap(({ message }) => (message ? [message] : []));
  const isBehind = (status?.observedGeneration ?? -1) < (metadata.generation ?? 0);
  return {
    name,
    mode,
    ready,
    upgradeable,
    message: isBehind
      ? 'Waiting for scc-reconciler to look at the latest edit'
      : printable([...new Set(said)].join('; ')),
    sccs: sccs.map(({ name: scc, state, message, modifiedFields = [] }) => ({
      name: printable(scc),
      state,
      message: message && printable(message),
      fields: modifiedFields.map(({ field, desired, live }) => ({
        field: printable(field),
        desired: printable(desired),
        live: printable(live),
      })),
    })),
  };
}
