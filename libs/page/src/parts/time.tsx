import { duration } from '@hostkeel/overview';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';

/** The present time. While `running`, it draws its caller again every second. */
export function useNow(running: boolean): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    if (!running) return undefined;
    const timer = setInterval(() => setTick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [running]);
  return Date.now();
}

/** In the browser's zone, and with no date if it is today. */
export function clockTime(time: string | number): string {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, {
    dateStyle: today ? undefined : 'medium',
    timeStyle: 'medium',
    hourCycle: 'h23',
  });
}

export function Time({ at }: { at: string | undefined }): VNode {
  return at ? (
    <time dateTime={at} title={at}>
      {clockTime(at)}
    </time>
  ) : (
    <>–</>
  );
}

/** Without `to`, it counts on. */
export function Elapsed({ from, to }: { from: string; to?: string }): VNode {
  const now = useNow(to === undefined);
  return <>{duration((to === undefined ? now : Date.parse(to)) - Date.parse(from))}</>;
}
