import { isSentinelPath, Nodes, unnotedRequestOf } from '@hostkeel/api';
import { encodeAction, type ReportRequest, type ReportResponse } from '@hostkeel/contracts';
import { Outdated } from '@hostkeel/controller';
import type { Action } from '@hostkeel/host-model';
import { isConflict } from '@hostkeel/kube';
import { MAX_BASIS_LENGTH } from '@hostkeel/render';
import {
  agentClaim,
  type NodePatch,
  type NodeView,
  onEnded,
  onIdle,
  onObserved,
  onRefused,
  onSentinel,
  openUpdate,
  referencedUpdate,
  viewNode,
} from '@hostkeel/rollout';
import { requireOwnNode, unknownReport } from './caller.js';
import { granter } from './grants.js';
import type { Parts } from './parts.js';

const ATTEMPTS = 5;

type Report = NonNullable<ReportRequest['report']>;

function checked<T extends { basis?: string }>(report: T): T {
  return (report.basis?.length ?? 0) > MAX_BASIS_LENGTH ? unknownReport() : report;
}

/** A report about an update that has ended is a late copy, and so is what it says of the sentinel. */
function tellsOfSentinel(node: NodeView, report: Report): boolean {
  const update = openUpdate(node);
  const claim = update && agentClaim(update);
  if (report.$case === 'prepared') return referencedUpdate(node, report.prepared) !== undefined;
  if (report.$case === 'committed') return report.committed.claim === claim;
  return report.$case === 'rolledBack' ? report.rolledBack.claim === claim : report.$case === 'observed';
}

/** Writes agents' reports straight to their Nodes, so that an update in flight never waits for Redis. */
export function reportHandler(
  parts: Parts,
): (request: ReportRequest, caller: string) => Promise<ReportResponse> {
  const {
    service: { kube, log },
    fleet,
    writeNode,
  } = parts;
  const grant = granter(parts);

  async function decide(node: NodeView, report: Report): Promise<{ patch?: NodePatch; granted?: Action[] }> {
    switch (report.$case) {
      case 'idle': {
        const { pool } = fleet.membership(node);
        if (!pool) return {};
        const request = unnotedRequestOf(fleet.pools.get(pool));
        return { patch: onIdle(node, checked(report.idle), fleet.installation, request) };
      }
      case 'prepared': {
        const update = referencedUpdate(node, report.prepared);
        return update
          ? grant(node, { ...update, basis: checked(report.prepared).basis }, report.prepared)
          : {};
      }
      case 'refused': {
        const update = referencedUpdate(node, report.refused);
        return { patch: update && onRefused(node, update, report.refused.reason) };
      }
      case 'applied':
        return {};
      case 'committed':
        return { patch: onEnded(node, report.committed.claim, 'Committed', new Date()) };
      case 'rolledBack': {
        const { claim, unconfirmed, interrupted, reason } = report.rolledBack;
        const ending = interrupted ? 'Interrupted' : unconfirmed ? 'Unconfirmed' : 'RolledBack';
        return { patch: onEnded(node, claim, ending, new Date(), reason) };
      }
      case 'observed':
        return node.installation === fleet.installation ? { patch: onObserved(node, report.observed) } : {};
    }
  }

  /** A report is judged by the sentinel that came with it, and never by one that was seen before a reboot. */
  async function noteSentinel(node: NodeView, report: Report, found: string | undefined): Promise<NodeView> {
    if (node.installation !== fleet.installation || !tellsOfSentinel(node, report)) return node;
    // Under a policy that cannot be followed no agent looks, which says nothing of the file.
    if (fleet.governance(fleet.membership(node).pool)?.fault) return node;
    const patch = onSentinel(
      node,
      found === undefined || isSentinelPath(found) ? found : unknownReport(),
      new Date(),
    );
    return patch ? viewNode(await writeNode(node, patch)) : node;
  }

  async function record(name: string, report: Report, sentinel?: string): Promise<ReportResponse> {
    const stored = await kube.get(Nodes, name);
    if (!stored) return {};
    const node = await noteSentinel(viewNode(stored), report, sentinel);
    let rebootRequested: true | undefined;
    const { patch, granted } = await decide(node, report);
    if (patch) {
      const { state, reason, update } = viewNode(await writeNode(node, patch));
      rebootRequested = update?.reboot && true;
      log.info({ node: name, report: report.$case, state, reason, update }, 'recorded a report');
    }
    return { grant: granted && { actions: granted.map(encodeAction), rebootRequested } };
  }

  return async ({ node, report, sentinel }, caller) => {
    requireOwnNode(node, caller);
    for (let attempt = 1; ; attempt++) {
      try {
        return await record(node, report ?? unknownReport(), sentinel);
      } catch (error) {
        if (!(isConflict(error) || error instanceof Outdated) || attempt === ATTEMPTS) throw error;
      }
    }
  };
}
