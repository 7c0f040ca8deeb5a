import type { Reach } from '@hostkeel/overview';
import type { ComponentChildren, VNode } from 'preact';
import { Icon, type Tone } from './icon.js';

export function Notice({
  tone,
  title,
  children,
}: {
  tone: Tone;
  title: string;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon shape={tone === 'bad' ? 'cross' : 'warning'} />
      <div>
        <strong>{title}</strong>
        <div class="text">{children}</div>
      </div>
    </div>
  );
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

interface ReachedProps {
  reach: Reach;
  /** As in "the pools". */
  what: string;
  /** Whether anything is left to show from before the connection was lost. */
  known: boolean;
  children: ComponentChildren;
}

/** Shows its children if they can be trusted, and otherwise why not. */
export function Reached({ reach, what, known, children }: ReachedProps): VNode {
  const shown = reach.state === 'live' || (reach.state === 'disconnected' && known);
  return (
    <>
      {reach.state === 'loading' && (
        <p class="empty" role="status">
          Loading {what}…
        </p>
      )}
      {reach.state === 'forbidden' && (
        <Notice tone="warn" title={`You may not see ${what}`}>
          {reach.message}
        </Notice>
      )}
      {reach.state === 'absent' && (
        <Notice tone="warn" title={`Cannot find ${what}`}>
          {reach.message}
        </Notice>
      )}
      {reach.state === 'disconnected' && (
        <Notice tone="bad" title={`Cannot read ${what}`}>
          {reach.message}. It is tried again every few seconds.{known && ' This is the last that was seen.'}
        </Notice>
      )}
      {shown && children}
    </>
  );
}
