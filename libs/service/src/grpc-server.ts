import { once } from 'node:events';
import { promisify } from 'node:util';
import {
  experimental,
  type handleServerStreamingCall,
  type handleUnaryCall,
  type Metadata,
  Server,
  type ServiceDefinition,
  status,
  type UntypedServiceImplementation,
} from '@grpc/grpc-js';
import { messageOf } from '@hostkeel/host-model';
import type { Authenticate } from './auth.js';
import { BYTES_PER_CALL, CallLimits, Exhausted } from './call-limits.js';
import { grpcProvider, keyPair } from './certificates.js';
import { counter, histogram } from './metrics.js';
import { RpcError } from './rpc-error.js';
import type { ServiceContext } from './service.js';
import { address, existingPath } from './settings.js';

const SHUTDOWN_LIMIT_MS = 3000;
const SERVER_OPTIONS = {
  'grpc.keepalive_time_ms': 60_000,
  'grpc.keepalive_timeout_ms': 20_000,
  'grpc.max_receive_message_length': 4 * 1024 * 1024,
  'grpc.max_concurrent_streams': 128,
  'grpc.enable_channelz': 0,
  'grpc.max_connection_idle_ms': 600_000,
};

export const grpcSettings = {
  grpcAddress: address.describe('The host:port that serves gRPC.'),
  tlsCertFile: existingPath.describe('The PEM certificate that gRPC is served with.'),
  tlsKeyFile: existingPath.describe("The certificate's PEM key."),
};
type GrpcSettings = Record<keyof typeof grpcSettings, string>;

interface Call {
  request: unknown;
  metadata: Metadata;
  getPath(): string;
  getPeer(): string;
}

const methodOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** A TLS server on which every handler is given an authenticated caller. */
export class GrpcServer {
  readonly #server = new Server(SERVER_OPTIONS);
  readonly #limits = new CallLimits();
  /** Of the large requests only. */
  readonly #sizes = new WeakMap<object, number>();
  readonly #streams = new Set<AbortController>();
  readonly #limited;
  readonly #handled;
  readonly #handling;

  constructor(
    private readonly context: ServiceContext<GrpcSettings>,
    private readonly authenticate: Authenticate,
  ) {
    const { metrics } = context;
    this.#handled = counter(metrics, 'grpc_server_handled_total', 'Calls that have ended.', [
      'grpc_method',
      'grpc_code',
    ]);
    this.#handling = histogram(metrics, 'grpc_server_handling_seconds', 'How long a unary call took.', [
      'grpc_method',
    ]);
    this.#limited = counter(metrics, 'hostkeel_grpc_limited_total', 'Calls that a limit refused or ended.', [
      'grpc_method',
      'limit',
    ]);
    context.signal.addEventListener('abort', () => {
      for (const stream of this.#streams) stream.abort();
    });
  }

  addService(service: ServiceDefinition, implementation: UntypedServiceImplementation): void {
    const measured = Object.entries(service).map(([name, method]) => {
      const requestDeserialize = (bytes: Buffer): object => {
        const request = method.requestDeserialize(bytes) as object;
        if (bytes.length >= BYTES_PER_CALL) this.#sizes.set(request, bytes.length);
        return request;
      };
      return [name, { ...method, requestDeserialize }] as const;
    });
    this.#server.addService(Object.fromEntries(measured), implementation);
  }

  unary<Request, Response>(
    handle: (request: Request, caller: string) => Promise<Response>,
  ): handleUnaryCall<Request, Response> {
    return (call, answer) => {
      const stop = this.#handling.startTimer({ grpc_method: methodOf(call.getPath()) });
      this.#caller(call)
        .then(async (caller) => {
          const leave = this.#enter(call, caller);
          try {
            return await handle(call.request, caller);
          } finally {
            leave();
          }
        })
        .then(
          (response) => {
            this.#count(call.getPath(), status.OK);
            answer(null, response);
          },
          (error: unknown) => answer(this.#failure(error, call.getPath())),
        )
        .finally(stop);
    };
  }

  /** `signal` aborts when the caller goes away, newer streams replace this one, or the service stops. */
  stream<Request, Response>(
    handle: (request: Request, caller: string, signal: AbortSignal) => AsyncIterable<Response>,
  ): handleServerStreamingCall<Request, Response> {
    return (call) => {
      const ended = new AbortController();
      const { signal } = ended;
      const end = (): void => ended.abort();
      let leave: (() => void) | undefined;
      call.on('cancelled', end);
      this.#streams.add(ended);
      this.#caller(call)
        .then(async (caller) => {
          signal.throwIfAborted();
          leave = this.#enter(call, caller, ended);
          for await (const response of handle(call.request, caller, signal)) {
            if (!call.write(response)) await once(call, 'drain', { signal });
          }
          if (signal.reason instanceof Exhausted) throw signal.reason;
          this.#count(call.getPath(), status.OK);
          call.end();
        })
        .catch((error: unknown) => {
          const cause: unknown = signal.aborted ? signal.reason : error;
          const stopping = signal.aborted && !(cause instanceof Exhausted);
          const failure = stopping ? new RpcError(status.UNAVAILABLE, 'the service is stopping') : cause;
          call.emit('error', this.#failure(failure, call.getPath()));
        })
        .finally(() => {
          end();
          this.#streams.delete(ended);
          // What the caller has not read is still in memory, so the stream counts until it has closed.
          if (call.destroyed) leave?.();
          else if (leave) call.once('close', leave);
        });
    };
  }

  async listen(): Promise<void> {
    const provider = grpcProvider({ pair: keyPair(this.context) });
    await promisify(this.#server.bindAsync.bind(this.#server))(
      this.context.settings.grpcAddress,
      experimental.createCertificateProviderServerCredentials(provider, null, false),
    );
    this.context.onStop(async () => {
      const force = setTimeout(() => this.#server.forceShutdown(), SHUTDOWN_LIMIT_MS);
      await new Promise((resolve) => this.#server.tryShutdown(resolve));
      clearTimeout(force);
    });
  }

  async #caller(call: Call): Promise<string> {
    const token = /^Bearer (\S+)$/.exec(String(call.metadata.get('authorization')[0]))?.[1];
    if (!token) throw new RpcError(status.UNAUTHENTICATED, 'the call has no bearer token');
    return this.authenticate(token, () => call.getPeer());
  }

  #enter(call: Call, caller: string, stream?: AbortController): () => void {
    const bytes = this.#sizes.get(call.request as object) ?? 0;
    return this.#limits.enter(caller, methodOf(call.getPath()), bytes, stream);
  }

  #count(path: string, code: status): void {
    this.#handled.inc({ grpc_method: methodOf(path), grpc_code: status[code] });
  }

  #failure(error: unknown, method: string): { code: status; details: string } {
    this.#count(method, error instanceof RpcError ? error.code : status.UNAVAILABLE);
    if (error instanceof Exhausted) this.#limited.inc({ grpc_method: methodOf(method), limit: error.limit });
    if (error instanceof RpcError) return { code: error.code, details: error.message };
    this.context.log.warn({ method, cause: messageOf(error) }, 'a call failed');
    return { code: status.UNAVAILABLE, details: `${this.context.name} cannot answer now; its log says why` };
  }
}
