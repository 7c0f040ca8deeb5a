import { typicalFacts } from '@hostkeel/disruption';
import type { Io } from '../command.js';
import { locationOf } from '../diagnostics.js';
import { documentOf } from '../input/inputs.js';
import { hasAdditions, merge } from '../merge.js';
import { chooseNode } from '../node/choose-node.js';
import type { NodeOptions } from '../node/options.js';
import { contextOf } from '../plan/context.js';
import { renderFiles, type RenderOptions } from '../rendering.js';
import type { PoolConfig } from './pool-config.js';

export async function configFromFiles(options: RenderOptions & NodeOptions, io: Io): Promise<PoolConfig> {
  const node = chooseNode(options);
  const { pool, rendered, inputs, selection } = await renderFiles(options, node, 'warn', io);
  // As in a plan: where nothing speaks of a platform, the default rules keep OpenShift's services.
  const profiled = node.profiled || inputs.generated.size > 0 || hasAdditions(selection);
  return {
    pool,
    node,
    rendered,
    provenance: merge(inputs, selection).provenance,
    configs: selection.configs,
    context: { ...contextOf(inputs, pool), ...(profiled && { host: typicalFacts(node.view, pool) }) },
    locate({ config, path }) {
      const document = documentOf(inputs, config);
      const location = document && locationOf(document, path);
      return location && `${location.file}:${location.line}`;
    },
    notes: [],
  };
}
