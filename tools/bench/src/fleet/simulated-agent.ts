import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import {
  type Assignment,
  ConfigServiceClient,
  decodeConfig,
  encodeChange,
  type GetConfigResponse,
  PolicyServiceClient,
  type ReportRequest,
  type ReportResponse,
  type WatchAssignmentResponse,
} from '@hostkeel/contracts';
import { backoffMs } from '@hostkeel/host-model';
import type { Cluster } from '@hostkeel/local-cluster';
import { dialWith } from '@hostkeel/service';

const OBSERVED = {
  $case: 'observed',
  observed: { drift: [], driftCount: 0, held: false, unmet: [] },
} satisfies Report;

type Report = ReportRequest['report'];
type Update = NonNullable<Assignment['update']>;

export interface SimulatedHost {
  config: string;
  installation: string;
  /** Of its last update. */
  claim?: string;
  paths?: ReadonlySet<string>;
}

/** Makes the calls of a real agent, over connections and with a token of its own. Its host is memory, and answers at once. */
export class SimulatedAgent {
  #host: SimulatedHost;
  #latest?: Assignment;
  #wake?: () => void;
  readonly #policy: PolicyServiceClient;
  readonly #renderer: ConfigServiceClient;
  readonly #report: (request: ReportRequest) => Promise<ReportResponse>;
  #stopped = false;
  #stream?: { cancel(): void };

  constructor(
    private readonly node: string,
    { caFile, policyAddress, rendererAddress }: Cluster,
    tokenFile: string,
    host: SimulatedHost,
  ) {
    this.#host = host;
    const own = dialWith({ caFile, tokenFile, tlsServerName: 'localhost' });
    this.#policy = new PolicyServiceClient(policyAddress, ...own);
    this.#renderer = new ConfigServiceClient(rendererAddress, ...own);
    this.#report = promisify<ReportRequest, ReportResponse>(this.#policy.report.bind(this.#policy));
  }

  /** Resolves once it has its first assignment. */
  start(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = () => {
        resolve();
        void this.#repeat(() => this.#work());
      };
      void this.#repeat(() => this.#listen());
    });
  }

  get host(): SimulatedHost {
    return this.#host;
  }

  stop(): void {
    this.#stopped = true;
    this.#stream?.cancel();
    this.#policy.close();
    this.#renderer.close();
  }

  async #repeat(step: () => Promise<void>): Promise<void> {
    for (let failures = 0; !this.#stopped;) {
      try {
        await step();
        failures = 0;
      } catch {
        await delay(backoffMs(failures++, 5000, Math.random()), undefined, { ref: false });
      }
    }
  }

  async #listen(): Promise<void> {
    const stream = this.#policy.watchAssignment({ node: this.node, previews: false });
    this.#stream = stream;
    for await (const { assignment } of stream as AsyncIterable<WatchAssignmentResponse>) {
      const wake = this.#wake;
      [this.#latest, this.#wake] = [assignment, undefined];
      wake?.();
    }
  }

  async #work(): Promise<void> {
    const assignment = this.#latest;
    const { update, installation = '' } = assignment ?? {};
    const { config, claim } = this.#host;
    if (!update) await this.#tell({ $case: 'idle', idle: { config, installation: this.#host.installation } });
    else if (update.claim === claim) await this.#tell({ $case: 'committed', committed: { claim } });
    else if (!update.waiting && (await this.#apply(update, installation))) return;
    if (this.#latest === assignment) await new Promise<void>((resolve) => (this.#wake = resolve));
  }

  /** Resolves with whether it was granted. */
  async #apply({ claim, config, revision }: Update, installation: string): Promise<boolean> {
    const chunks: Buffer[] = [];
    for await (const { chunk } of this.#renderer.getConfig({
      name: config,
    }) as AsyncIterable<GetConfigResponse>)
      chunks.push(chunk);
    const paths = new Set(decodeConfig(chunks).files.map(({ path }) => path));
    const changes = [...paths].map((name) =>
      encodeChange({ kind: 'file', name, change: this.#host.paths?.has(name) ? 'modified' : 'added' }),
    );
    const { grant } = await this.#tell({ $case: 'prepared', prepared: { claim, revision, changes } });
    if (!grant) return false;
    await this.#tell({ $case: 'applied', applied: { claim } });
    this.#host = { config, installation, claim, paths };
    // A real agent looks its host over after each change.
    this.#tell(OBSERVED).catch(() => undefined);
    return true;
  }

  #tell(report: Report): Promise<ReportResponse> {
    return this.#report({ node: this.node, report });
  }
}
