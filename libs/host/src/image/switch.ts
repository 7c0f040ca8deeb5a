import { messageOf, printable, unlessInterrupted } from '@hostkeel/host-model';
import type { HostPrograms, Probe } from '@hostkeel/plugin-api';
import type { OsTools } from '../system/back-ends.js';
import type { ImageHeader } from '../transaction/journal.js';

/** Runs the journal's argument lists for a switch of image. guard/image.sh does the same. */
export class Switch {
  constructor(
    private readonly image: ImageHeader,
    private readonly tools: OsTools,
  ) {}

  async arm(): Promise<void> {
    await this.#run(this.image.arm);
  }

  /** Throws unless the host has booted the very image that was staged. */
  async confirm(): Promise<void> {
    const { name, digest, backEnd, runsNew } = this.image;
    const images = this.tools.backEnds.find((each) => each.name === backEnd)?.images;
    // The new image may lack the tool, and is then known by its deployment alone.
    const booted = (await images?.status(this.#programs).catch(unlessInterrupted(() => undefined)))?.booted;
    if ((await this.#ask(runsNew)) && (booted?.digest ?? digest) === digest) return;
    const other = booted ? `${booted.image} (${booted.digest})` : 'another image';
    throw new Error(printable(`after the reboot, the host runs ${other} and not ${name}`));
  }

  /** Makes the old deployment the next to boot, however often it is called. True if it is also the one that runs. */
  async turnBack(sameBoot: boolean): Promise<boolean> {
    const { disarm, rollBack, bootsOld, runsOld } = this.image;
    if (sameBoot) {
      if (!(await this.#ask(bootsOld))) await this.#run(disarm);
      return true;
    }
    const failures: string[] = [];
    // A rollback swaps two deployments, so a second one would undo the first.
    for (const program of rollBack) {
      if (await this.#ask(bootsOld)) break;
      await this.#run(program).catch(unlessInterrupted((error) => failures.push(messageOf(error))));
    }
    if (await this.#ask(bootsOld)) return this.#ask(runsOld);
    throw new Error(`cannot return to the old OS image: ${failures.join('; ') || 'its deployment has gone'}`);
  }

  async #ask({ program, text, firstLineOnly }: Probe): Promise<boolean> {
    const output = await this.#run(program);
    return (firstLineOnly ? (output.split('\n')[0] ?? '') : output).includes(text);
  }

  #run(program: readonly string[]): Promise<string> {
    return this.#programs.run(program).catch((error: unknown) => {
      throw new Error(`${program.join(' ')} failed: ${messageOf(error)}`, { cause: error });
    });
  }

  get #programs(): HostPrograms {
    if (!this.tools.programs) throw new Error('the change switches the OS image, which needs the live host');
    return this.tools.programs;
  }
}
