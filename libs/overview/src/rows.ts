// What the page is told of each object, whenever that changes. Times are in RFC 3339.

export interface BuildRow {
  name: string;
  /** Its MachineOSConfig. */
  osConfig: string;
  /** The rendered config whose files are in the image. */
  config?: string;
  state: 'Waiting' | 'Prepared' | 'Building' | 'Succeeded' | 'Interrupted' | 'Failed';
  /** One line. */
  message: string;
  created: string;
  started?: string;
  ended?: string;
  image?: string;
}

export interface SccRow {
  name: string;
  state: string;
  message?: string;
  /** The values are JSON. */
  fields: { field: string; desired: string; live: string }[];
}

export interface BaselineRow {
  name: string;
  mode: string;
  ready?: boolean;
  /** False while a modified SCC blocks an upgrade. */
  upgradeable?: boolean;
  message: string;
  sccs: SccRow[];
}
