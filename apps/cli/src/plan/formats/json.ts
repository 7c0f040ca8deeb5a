import { decideDisruption, explainChange } from '@hostkeel/disruption';
import { safeJson } from '../../safe-json.js';
import type { PoolPlan } from '../pool-plan.js';
import { hideSecrets } from '../showable.js';

export function plansJson(plans: readonly PoolPlan[]): string {
  const hide = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? hideSecrets(value) : value;
  return safeJson({ pools: plans.map(poolJson) }, hide);
}

function poolJson({ name, changes, context, platform, extra }: PoolPlan): object {
  return {
    name,
    ...decideDisruption(changes, context),
    changes: changes.map((each) => {
      const { kind, name, change, source, drift, nodeSelector, exceptNodeSelectors } = each;
      const { rule, preset } = explainChange(each, context);
      const upgrade = kind === 'upgrade' && { irreversible: true, packages: each.packages };
      return {
        kind,
        name,
        change,
        source,
        drift,
        rule,
        preset,
        nodeSelector,
        exceptNodeSelectors,
        ...upgrade,
      };
    }),
    platform,
    ...extra,
  };
}
