import type { AnswerGroup } from '@hostkeel/api';
import { plural, printable } from '@hostkeel/host-model';
import { alignColumns } from '../../table.js';
import { costOf } from '../payers.js';
import { showValue } from '../showable.js';
import { describeCost, describeNodes, markOf } from '../words.js';

export function describeAnswers(groups: readonly AnswerGroup[]): string[] {
  if (groups.length === 0) return ['No node was asked.'];
  return ['', 'The nodes say:', ...groups.flatMap(describeGroup)];
}

function describeGroup(group: AnswerGroup): string[] {
  const { nodes, changes = [], moreChanges, warnings = [] } = group;
  const rows = changes.map(({ kind, name, change, drift, assumed }) => [
    markOf({ change, kind }),
    showValue(name),
    assumed ? '(private, so not compared)' : drift ? '(drift)' : '',
  ]);
  return [
    `  ${printable(`${describeNodes(nodes)}: ${verdictOf(group)}`)}`,
    ...[...alignColumns(rows), ...(moreChanges ? [`and ${moreChanges} more`] : [])].map(
      (line) => `      ${line}`,
    ),
    ...warnings.map((warning) => `      warning: ${printable(warning)}`),
  ];
}

function verdictOf(group: AnswerGroup): string {
  const { outcome, message = '', changes = [], moreChanges = 0, mixed } = group;
  if (outcome === 'Unanswered') return `no answer: ${message}`;
  if (outcome === 'Refused') return mixed ? 'refused, for too many reasons to list' : `refused: ${message}`;
  const cost = describeCost(costOf(group));
  if (mixed) return `too many different changes to list; ${cost || 'no drain'}.`;
  return changes.length > 0 ? `${plural(changes.length + moreChanges, 'change')}; ${cost}.` : 'no changes.';
}
