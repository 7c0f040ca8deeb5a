import { printable } from '@hostkeel/host-model';
import { describeFinding, type RenderResult, sizeProblem } from '@hostkeel/render';
import type { Diagnostic } from '../diagnostics.js';
import { documentOf, type Inputs } from '../input/inputs.js';
import { diagnose } from '../render-findings.js';

export interface Findings {
  /** Those with a place in the files. */
  diagnostics: Diagnostic[];
  /** Those about what only the cluster has. */
  unplaced: { severity: Diagnostic['severity']; message: string }[];
}

/** Old warnings about configs that the files do not touch are left out, as they are no news. */
export function findingsOf(inputs: Inputs, pool: string, result: RenderResult): Findings {
  const inFiles = (config: string | undefined): boolean => documentOf(inputs, config ?? '') !== undefined;
  const findings = result.findings
    .filter(({ config }) => inFiles(config))
    .map((finding) =>
      finding.related && !inFiles(finding.related.config)
        ? {
            ...finding,
            message: `${finding.message} (see MachineConfig ${finding.related.config} in the cluster)`,
          }
        : finding,
    );
  const elsewhere = result.findings
    .filter(
      ({ config, severity, related }) =>
        !inFiles(config) && (severity === 'error' || inFiles(related?.config)),
    )
    .map((finding) => ({
      severity: finding.severity,
      message: `in the cluster, ${describeFinding(finding)}`,
    }));
  const tooLarge = result.rendered && sizeProblem(result.rendered);
  return {
    // Given the rendered config, it would only warn of a size that a cluster refuses.
    diagnostics: diagnose(inputs, { ...result, findings, rendered: undefined }),
    unplaced: [
      ...elsewhere,
      ...(tooLarge ? [{ severity: 'error' as const, message: printable(`pool ${pool}: ${tooLarge}`) }] : []),
    ],
  };
}
