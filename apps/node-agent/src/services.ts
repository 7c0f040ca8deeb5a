import { type ClientReadableStream, Metadata, type ServiceError, status } from '@grpc/grpc-js';
import {
  type AnswerPreviewRequest,
  type Assignment,
  ConfigServiceClient,
  decodeConfig,
  PolicyServiceClient,
  type Preview,
  type ReportRequest,
  type ReportResponse,
} from '@hostkeel/contracts';
import { platformOf } from '@hostkeel/host';
import { type DesiredHost, messageOf } from '@hostkeel/host-model';
import { dialWith, redialling } from '@hostkeel/service';
import { apiServerProbe } from './api-probe.js';
import type { AgentSettings } from './settings.js';

const REPORT_DEADLINE_MS = 15_000;
const FETCH_DEADLINE_MS = 120_000;

export type Report = NonNullable<ReportRequest['report']>;
export type PreviewAnswer = NonNullable<AnswerPreviewRequest['answer']>;

/** All that an agent can ask of the cluster. */
export interface Services {
  assignments(): AsyncIterable<Assignment>;
  /** With `nodePlan`, it is that object's config, and `name` is empty. */
  fetchConfig(name: string, nodePlan?: string): Promise<DesiredHost>;
  answerPreview(preview: Preview, answer: PreviewAnswer): Promise<void>;
  /** `sentinel` is the path of the sentinel file, if the host has it now. */
  report(report: Report, sentinel?: string): Promise<ReportResponse>;
  reachesApiServer(): Promise<boolean>;
}

/** A call that did not get through. It says nothing about the config, and is simply made again. */
export class Unreachable extends Error {}

export function dialServices(settings: AgentSettings, signal: AbortSignal): Services {
  const node = settings.nodeName;
  const policy = redialling(
    () => new PolicyServiceClient(settings.policyAddress, ...dialWith(settings)),
    signal,
  );
  const renderer = redialling(
    () => new ConfigServiceClient(settings.rendererAddress, ...dialWith(settings)),
    signal,
  );

  function cancelOnStop(call: { cancel(): void; on(event: 'status', listener: () => void): unknown }): void {
    const cancel = (): void => call.cancel();
    signal.addEventListener('abort', cancel);
    call.on('status', () => signal.removeEventListener('abort', cancel));
  }

  function messages<T>(call: ClientReadableStream<T>): AsyncIterable<T> {
    cancelOnStop(call);
    return call;
  }

  return {
    reachesApiServer: apiServerProbe(settings),

    async *assignments() {
      for await (const { assignment } of messages(policy().watchAssignment({ previews: true, node }))) {
        if (assignment) yield assignment;
      }
    },

    report: (report, sentinel) =>
      new Promise((resolve, reject) => {
        const options = { deadline: Date.now() + REPORT_DEADLINE_MS };
        cancelOnStop(
          policy().report({ node, report, sentinel }, new Metadata(), options, (error, response) => {
            if (error) reject(new Unreachable(`policy-service: ${error.message}`));
            else resolve(response);
          }),
        );
      }),

    answerPreview: (preview, answer) =>
      new Promise((resolve, reject) => {
        const options = { deadline: Date.now() + REPORT_DEADLINE_MS };
        cancelOnStop(
          policy().answerPreview({ node, preview, answer }, new Metadata(), options, (error) => {
            if (error) reject(new Unreachable(`policy-service: ${error.message}`));
            else resolve();
          }),
        );
      }),

    async fetchConfig(name, nodePlan) {
      const chunks: Buffer[] = [];
      let basis: string | undefined;
      const platform = platformOf(settings.hostRoot);
      try {
        const call = renderer().getConfig(
          { name, platform, nodePlan },
          { deadline: Date.now() + FETCH_DEADLINE_MS },
        );
        for await (const message of messages(call)) {
          chunks.push(message.chunk);
          basis ??= message.basis;
        }
      } catch (error) {
        const { code, details } = error as ServiceError;
        // These are config-renderer's verdicts on the request. Anything else is the way there.
        const answered = [status.NOT_FOUND, status.FAILED_PRECONDITION, status.PERMISSION_DENIED].includes(
          code,
        );
        throw answered ? new Error(details) : new Unreachable(`config-renderer: ${messageOf(error)}`);
      }
      return { ...decodeConfig(chunks), ...(basis && { basis }) };
    },
  };
}
