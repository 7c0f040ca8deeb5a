import type { AnswerGroup } from '@hostkeel/api';
import { type Action, plural, printable } from '@hostkeel/host-model';
import { alignColumns } from '../../table.js';
import { describeCost, SHORT_KINDS, SYMBOLS } from '../words.js';

const MAX_NODES_NAMED = 5;

export function describeAnswers(groups: readonly AnswerGroup[]): string[] {
  if (groups.length === 0) return ['No node was asked.'];
  return ['', 'The nodes say:', ...groups.flatMap(describeGroup)];
}

function describeGroup(group: AnswerGroup): string[] {
  const { nodes, changes = [], moreChanges, warnings = [] } = group;
  const more = nodes.length > MAX_NODES_NAMED ? ` and ${nodes.length - MAX_NODES_NAMED} more` : '';
  const who = `${plural(nodes.length, 'node')} (${nodes.slice(0, MAX_NODES_NAMED).join(', ')}${more})`;
  const rows = changes.map(({ kind, name, change, drift, assumed }) => [
    printable(`${SYMBOLS[change]} ${SHORT_KINDS[kind] ?? kind}`),
    printable(name),
    assumed ? '(private, so not compared)' : drift ? '(drift)' : '',
  ]);
  return [
    `  ${printable(`${who}: ${verdictOf(group)}`)}`,
    ...[...alignColumns(rows), ...(moreChanges ? [`and ${moreChanges} more`] : [])].map(
      (line) => `      ${line}`,
    ),
    ...warnings.map((warning) => `      warning: ${printable(warning)}`),
  ];
}

function verdictOf(group: AnswerGroup): string {
  const { outcome, message = '', changes = [], moreChanges = 0, drain = false, actions = [], mixed } = group;
  if (outcome === 'Unanswered') return `no answer: ${message}`;
  if (outcome === 'Refused') return mixed ? 'refused, for too many reasons to list' : `refused: ${message}`;
  const cost = describeCost({ drain, actions: actions as Action[], mayReboot: group.mayReboot });
  if (mixed) return `too many different changes to list; ${cost || 'no drain'}.`;
  return changes.length > 0 ? `${plural(changes.length + moreChanges, 'change')}; ${cost}.` : 'no changes.';
}
