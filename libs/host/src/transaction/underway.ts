import { messageOf, printable } from '@hostkeel/host-model';
import { unless } from '../disk/errors.js';
import { bytes } from '../disk/writer.js';
import { Switch } from '../image/switch.js';
import { JOURNAL, NO_SPACE, STATE } from '../state/layout.js';
import type { Store } from '../state/store.js';
import type { OsTools } from '../system/back-ends.js';
import type { System } from '../system/system.js';
import type { Header } from './journal.js';

/** An open transaction's host and journal. All its progress is marked on disk, so any process can go on with it. */
export class Underway {
  readonly image: Switch | undefined;

  constructor(
    readonly store: Store,
    readonly system: System,
    readonly header: Header,
    readonly tools: OsTools,
  ) {
    this.image = header.image && new Switch(header.image, tools);
  }

  /** True once the machine has left that boot. */
  async rebootFrom(bootId: string, asked: string): Promise<boolean> {
    if ((await this.system.bootId()) !== bootId) return true;
    if (this.has(asked)) return false;
    await this.system.reboot().catch((error: unknown) => {
      throw new Error(`the reboot failed: ${messageOf(error)}`, { cause: error });
    });
    // Marking comes second: a crash in between then repeats a harmless request, and never waits for none.
    this.mark(asked);
    return (await this.system.bootId()) !== bootId;
  }

  mark(name: string): void {
    this.store.writer.linkIfFree(this.path(JOURNAL.id), this.path(name));
    this.store.writer.sync(this.path());
  }

  addReason(reason: string): void {
    const reasons = [this.store.text(STATE.transaction, JOURNAL.reason) ?? [], printable(reason)].flat();
    unless(NO_SPACE, () =>
      this.store.writer.replace(this.path(JOURNAL.reason), bytes(`${reasons.join('; ')}\n`)),
    );
  }

  has(name: string): boolean {
    return this.store.has(STATE.transaction, name);
  }

  path(...names: string[]): string {
    return this.store.path(STATE.transaction, ...names);
  }
}
