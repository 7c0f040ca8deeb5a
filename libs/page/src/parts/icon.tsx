import type { VNode } from 'preact';

export type Tone = 'good' | 'busy' | 'warn' | 'bad' | 'quiet';

/** styles/icons.css draws them. Each state has its own, so that none is told by colour alone. */
export type Shape =
  'check' | 'cross' | 'up' | 'out' | 'ring' | 'pause' | 'warning' | 'unequal' | 'slash' | 'dash';

export function Icon({ shape }: { shape: Shape }): VNode {
  return <span class={`icon ${shape}`} aria-hidden="true" />;
}

export interface Look {
  tone: Tone;
  shape: Shape;
  label: string;
}

export function Badge({ tone, shape, label }: Look): VNode {
  return (
    <span class={`badge ${tone}`}>
      <Icon shape={shape} />
      {label}
    </span>
  );
}
