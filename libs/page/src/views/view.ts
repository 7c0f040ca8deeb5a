import { byName, type Fleet, type Listing } from '@hostkeel/overview';
import { useMemo } from 'preact/hooks';
import type { Route } from '../route.js';

export interface ViewProps {
  fleet: Fleet;
  parameters: Route['parameters'];
}

export function useSorted<Row extends { name: string }>({ rows }: Listing<Row>): Row[] {
  return useMemo(() => [...rows.values()].sort(byName), [rows]);
}
