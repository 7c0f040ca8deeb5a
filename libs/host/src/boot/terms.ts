import * as z from 'zod';
import { bytes, type Origin } from '../disk/writer.js';
import { probe, probeWords, switchLines, switchTerms } from '../image/terms.js';
import { JOURNAL } from '../state/layout.js';
import { encodeLines } from '../transaction/lines.js';
import { count, firstOutOfOrder, minus, plain } from './lists.js';

/** What Hostkeel has put after the host's own arguments. */
export const bootRecord = z.object({ backEnd: z.string(), added: z.array(z.string()) });

/** What a command line must show for a change to have worked. */
const expectation = z.object({
  wanted: z.array(z.string()),
  /** These come in this order. */
  added: z.array(z.string()),
  /** The host may have some of its own. */
  removed: z.array(z.object({ argument: z.string(), most: z.number() })),
});
export type Expectation = z.infer<typeof expectation>;

export const cmdlineTerms = expectation.extend({
  backEnd: z.string(),
  /** What each further try runs before its reboot. */
  apply: z.array(z.array(z.string())),
  retries: z.number(),
  fallback: switchTerms.extend({ possible: probe }).optional(),
});
export type CmdlineTerms = z.infer<typeof cmdlineTerms>;

/** Completes "/proc/cmdline ...". guard/cmdline.sh judges alike. */
export function faultIn(
  line: readonly string[],
  { wanted, added, removed }: Expectation,
): string | undefined {
  const [missing] = minus(wanted, line);
  if (missing !== undefined) return `lacks ${missing}`;
  const left = removed.find(({ argument, most }) => count(line, argument) > most);
  if (left) return `still has ${left.argument}`;
  const early = firstOutOfOrder(added, line);
  return early === undefined ? undefined : `has ${early} out of order`;
}

/** For the journal, by name. */
export function cmdlineFiles({
  wanted,
  added,
  removed,
  apply,
  retries,
  fallback,
}: CmdlineTerms): Record<string, Origin> {
  const lines = [
    ['retries', String(retries)],
    ...wanted.map((each) => ['least', String(count(wanted, each)), plain(each)]),
    ...removed.map(({ argument, most }) => ['most', String(most), plain(argument)]),
    ...added.map((each) => ['then', '1', plain(each)]),
  ];
  return {
    [JOURNAL.cmdline]: bytes(encodeLines(lines)),
    [JOURNAL.cmdlineApply]: bytes(encodeLines(apply)),
    ...(fallback && {
      [JOURNAL.fallback]: bytes(
        encodeLines([...switchLines(fallback), probeWords('possible', fallback.possible)]),
      ),
    }),
  };
}
