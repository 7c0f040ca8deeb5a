import { shortenHashes } from '@hostkeel/overview';
import type { ComponentChildren, VNode } from 'preact';

interface ChoiceProps {
  label: string;
  value: string;
  /** Pairs of a value and its label. */
  options: readonly (readonly [string, string])[];
  onChoose: (value: string) => void;
}

/** A value that is not among the options, as from an old link, is shown as it is. */
export function Choice({ label, value, options, onChoose }: ChoiceProps): VNode {
  const all = options.some(([each]) => each === value) ? options : [[value, value] as const, ...options];
  return (
    <label class="field">
      <span>{label}</span>
      <select
        aria-label={label}
        value={value}
        onChange={({ currentTarget }) => onChoose(currentTarget.value)}
      >
        {all.map(([each, text]) => (
          <option key={each} value={each}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Leaves out each fact that has no value. */
export function Facts({ of }: { of: Record<string, ComponentChildren> }): VNode {
  return (
    <dl class="facts">
      {Object.entries(of).flatMap(([term, value]) =>
        value ? (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </div>
        ) : (
          []
        ),
      )}
    </dl>
  );
}

export function ConfigName({ name }: { name: string }): VNode {
  return <code title={name}>{shortenHashes(name)}</code>;
}

/** Words from the cluster, with their line breaks. */
export function Message({ text }: { text: string }): VNode {
  return <span class="text">{shortenHashes(text)}</span>;
}

export function Table({ columns, children }: { columns: string[]; children: ComponentChildren }): VNode {
  return (
    <div class="scrolls">
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export function Card({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}
