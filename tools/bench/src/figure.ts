/** One line of the results. */
export interface Figure {
  what: string;
  value: number;
  /** As in "ms", "MiB" or "times". */
  unit: string;
  /** The most that it should be. */
  goal?: number;
  /** The least that the same work could take, in the same unit, measured in the same run. */
  floor?: number;
}

export interface Context {
  /** An empty directory, which is removed afterwards. */
  dir: string;
  /** Aborts at Ctrl-C. */
  signal: AbortSignal;
  /** Tells the user how far it has got. */
  note: (text: string) => void;
}

export type Measure = (context: Context) => Promise<Figure[]>;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

export function isMet({ value, goal = Infinity }: Figure): boolean {
  return value <= goal;
}

const digits = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });

/** A Markdown table. */
export function tableOf(figures: readonly Figure[]): string {
  const rows = figures.map((figure) => {
    const { what, value, unit, goal, floor } = figure;
    const amount = (number: number): string => `${digits(number)} ${unit}`.trim();
    return [
      what,
      amount(value),
      goal === undefined ? '' : `${amount(goal)}${isMet(figure) ? '' : ', missed'}`,
      floor === undefined ? '' : amount(floor),
      floor === undefined ? '' : digits(value / floor),
    ];
  });
  const header = ['Measure', 'Result', 'Goal', 'Floor', 'Times the floor'];
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}
