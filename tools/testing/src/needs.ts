import {
  ETCD,
  HELM,
  KUBERNETES,
  missingPrograms,
  PROMETHEUS,
  REDIS,
  type Toolset,
  whyNoBrowser,
  whyNoBuildah,
  whyNoGuest,
  whyNoNode24,
  whyNoMonitoringTools,
  whyNoRegistry,
  whyNoShells,
  whyNoVm,
} from '@hostkeel/programs';
import { whyNoCorpus } from './corpus.js';

export interface Requirement {
  /** Gets the thing if it can. Otherwise says why not, and what to do about it. */
  whyMissing: () => string | undefined;
  /** Even CI may lack it. */
  optional?: boolean;
}

function programs(...toolsets: Toolset[]): Requirement {
  return { whyMissing: () => missingPrograms(toolsets).join(' ') || undefined };
}

/** A new kind of need is one more entry here. */
export const NEEDS = {
  redis: programs(REDIS),
  kubernetes: programs(ETCD, KUBERNETES),
  helm: programs(HELM),
  prometheus: programs(PROMETHEUS),
  root: { whyMissing: () => (process.getuid?.() === 0 ? undefined : 'it needs to run as root.') },
  guest: { whyMissing: whyNoGuest },
  vm: { whyMissing: whyNoVm },
  registry: { whyMissing: whyNoRegistry },
  buildah: { whyMissing: whyNoBuildah },
  node24: { whyMissing: whyNoNode24 },
  monitoring: { whyMissing: whyNoMonitoringTools },
  browser: { whyMissing: whyNoBrowser },
  shells: { whyMissing: whyNoShells },
  corpus: { whyMissing: whyNoCorpus, optional: true },
} satisfies Record<string, Requirement>;
