import type { KernelArgumentsBackEnd } from './kernel-arguments.js';
import type { PackageBackEnd } from './packages.js';
import type { UpgradeBackEnd } from './upgrades.js';

/** Changes a host's operating system with the host's own tools. Each ability is optional. */
export interface BackEnd {
  /** Hosts remember it, so it must not change. */
  name: string;
  images?: ImageBackEnd;
  kernelArguments?: KernelArgumentsBackEnd;
  packages?: PackageBackEnd;
  upgrades?: UpgradeBackEnd;
}

/** The programs of the host, run as root outside any container. */
export interface HostPrograms {
  has(program: string): boolean;
  /**
   * Resolves with the standard output. It rejects if the program fails, or outlasts `timeoutMs`, which is five
   * minutes by default. It also rejects if the agent is stopped, so an error in other words must keep it as `cause`.
   */
  run(args: readonly string[], options?: { timeoutMs?: number }): Promise<string>;
}

export interface ImageBackEnd {
  /** Undefined if the host lacks the tool. A throw says why the tool cannot serve, and the next back end is asked. */
  status(host: HostPrograms): Promise<ImageStatus | undefined>;
  /** What `stage` takes to fetch an image of a registry. */
  sourceOf(image: string, status: ImageStatus): string[];
  /** Fetches and stages an image so that no reboot starts it. It replaces whatever was staged. */
  stage(source: readonly string[], host: HostPrograms): Promise<void>;
  /** How to go from one deployment to the other, and back. It is data, so that the guard needs no plugin. */
  switching(booted: Deployment, staged: Deployment): ImageSwitch;
}

export interface ImageStatus {
  booted: Deployment;
  staged?: Deployment & { /** The next reboot would start it. */ armed: boolean };
}

/** One installed image, with its own /etc. */
export interface Deployment {
  /** Differs between any two that the host has at once. */
  id: string;
  /** As the host names it, without a transport. */
  image: string;
  digest: string;
  /** As Go names it, if the host tells. */
  architecture?: string;
  /** Stands for the packages that are layered on the image, where the host can tell. */
  layers?: string;
  /** What `stage` takes to fetch this very image again. */
  source: string[];
  /** Where the host has its files. The defaults for /etc are in `usr/etc` there. */
  directory: string;
}

/** A question that a program's output answers. */
export interface Probe {
  program: string[];
  /** The answer is yes if the output has this text. */
  text: string;
  firstLineOnly: boolean;
}

export interface ImageSwitch {
  /** Makes the next reboot start the staged image. It may be repeated. */
  arm: string[];
  /** Takes that back, before the reboot. It may be repeated. */
  disarm: string[];
  /** After the reboot, these are tried in turn until `bootsOld` says yes. None is run once it does. */
  rollBack: string[][];
  runsNew: Probe;
  runsOld: Probe;
  /** Whether the next boot is of the old deployment. */
  bootsOld: Probe;
}
