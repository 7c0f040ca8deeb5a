import { type MachineConfigNode, MachineConfigNodes, Nodes, ownedBy, TaintKey } from '@hostkeel/api';
import { type Controller, on, sameJson, whole } from '@hostkeel/controller';
import { UNTRACKED } from '@hostkeel/kube';
import {
  edit,
  isUneventful,
  machineConfigNodeSpec,
  machineConfigNodeStatus,
  type NodeView,
  withoutTaint,
} from '@hostkeel/rollout';
import { withoutVersion } from './fleet.js';
import type { Parts } from './parts.js';

/** Most changes with no drain are over by then, and cost no write for their steps. */
const UNEVENTFUL_DELAY_MS = 2000;

/** Reads Nodes. Writes a MachineConfigNode for each one that is in a pool, and removes the rest. */
export function machineConfigNodeController({ service, fleet }: Parts): Controller {
  const { kube } = service;
  const reports = service.watch(MachineConfigNodes, whole);
  const delayed = new Map<string, NodeJS.Timeout>();

  function withSpec(node: NodeView, pool: string, stored?: MachineConfigNode): MachineConfigNode {
    const metadata = {
      name: node.name,
      ...stored?.metadata,
      ownerReferences: ownedBy(Nodes, { metadata: node }),
    };
    return { ...stored, metadata, spec: machineConfigNodeSpec(node, pool) };
  }

  /** Asking costs less than a trip through the queue, which thousands of nodes would otherwise take every minute. */
  function needsWork(name: string): boolean {
    const [node, stored] = [fleet.nodes.get(name), reports.get(name)];
    const pool = node && fleet.membership(node).pool;
    if (!node || !pool || !stored) return Boolean(node ?? stored);
    const status = machineConfigNodeStatus(node, stored, new Date());
    return !sameJson({ ...withSpec(node, pool, stored), status }, stored);
  }

  function consider(name: string, add: (key: string) => void): void {
    const now = (): void => {
      clearTimeout(delayed.get(name));
      delayed.delete(name);
      if (needsWork(name)) add(name);
    };
    const node = fleet.nodes.get(name);
    if (!node || !isUneventful(node)) now();
    else if (!delayed.has(name)) delayed.set(name, setTimeout(now, UNEVENTFUL_DELAY_MS).unref());
  }

  function keys(): string[] {
    const names = [...fleet.nodes.list(), ...reports.list().map(({ metadata }) => metadata)].map(
      ({ name }) => name,
    );
    return [...new Set(names)];
  }

  async function writeSpec(
    wanted: MachineConfigNode,
    stored?: MachineConfigNode,
  ): Promise<MachineConfigNode> {
    if (!stored) return kube.create(MachineConfigNodes, wanted);
    if (sameJson(wanted, stored)) return stored;
    return kube.replace(MachineConfigNodes, { ...wanted, metadata: { ...wanted.metadata, ...UNTRACKED } });
  }

  return {
    name: 'machine-config-node',
    concurrency: 8,
    triggers: [
      (add) => on(fleet.nodes, ({ name }) => [name], withoutVersion)((name) => consider(name, add)),
      (add) => on(reports, ({ metadata }) => [metadata.name])((name) => consider(name, add)),
      (add) => fleet.onRegrouping(() => keys().forEach((name) => consider(name, add))),
    ],
    keys,
    needsWork: (name) => !delayed.has(name) && needsWork(name),
    async reconcile(name) {
      const node = fleet.nodes.get(name);
      const pool = node && fleet.membership(node).pool;
      const stored = reports.get(name);
      if (!node || !pool) {
        if (stored) await kube.delete(MachineConfigNodes, stored.metadata);
        // No pool's rollout looks at the node any more, so its taint would linger.
        const fields = node && withoutTaint(node, TaintKey.updateInProgress);
        if (node && fields?.taints) await kube.patch(Nodes, { name }, edit(node, fields));
        return undefined;
      }
      let report = await writeSpec(withSpec(node, pool, stored), stored);
      const status = machineConfigNodeStatus(node, report, new Date());
      if (!sameJson(status, report.status))
        report = await kube.replace(MachineConfigNodes, { ...report, status }, 'status');
      await reports.catchUp(report);
      return undefined;
    },
  };
}
