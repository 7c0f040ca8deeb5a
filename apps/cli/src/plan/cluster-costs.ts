import { decideDisruption, type DisruptionContext, typicalFacts } from '@hostkeel/disruption';
import type { Platform } from '@hostkeel/host-model';
import type { DiffSide } from '@hostkeel/render';
import { platformIn } from '../node/choose-node.js';
import type { NodeOptions } from '../node/options.js';
import { forecastForNode, forecastForPlatform } from './across-nodes.js';
import type { CostedGroup, NodeGroup } from './cluster-nodes.js';
import { audienceOf, byAudience } from './cluster-platforms.js';
import type { PoolPlan } from './pool-plan.js';

/** What decides the cost of a change in one pool. */
export interface Pricing {
  pool: string;
  context: DisruptionContext;
  /** Whether a node's platform bears on the changes. If not, the default rules keep OpenShift's services. */
  profiled: boolean;
  flags: NodeOptions;
}

export function pricedOn(
  platform: Platform,
  { pool, context, profiled }: Pricing,
): Pick<PoolPlan, 'context' | 'platform'> {
  return profiled
    ? { context: { ...context, host: typicalFacts(platform, pool) }, platform: platformIn(platform) }
    : { context };
}

/** What the nodes pay to get from one config to another, in parts that fare alike. */
export function costGroup(start: NodeGroup, from: DiffSide, to: DiffSide, pricing: Pricing): CostedGroup[] {
  const { profiled, flags } = pricing;
  const parts = profiled
    ? byAudience(start, [from.rendered, to.rendered], flags)
    : [{ ...start, audience: audienceOf(undefined, flags) }];
  return parts.map(({ audience, ...group }) => {
    const changes = (group.nodes.length > 0 ? forecastForNode : forecastForPlatform)(from, to, audience);
    const { context, platform } = pricedOn(audience, pricing);
    const cost = decideDisruption(changes, context);
    return {
      ...group,
      platform,
      changes: changes.length,
      cost,
      forecast: { changes, context },
      assumed: false,
    };
  });
}
