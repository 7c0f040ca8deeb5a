import type { status } from '@grpc/grpc-js';

/** An answer for the caller. Any other error is logged, and answered with UNAVAILABLE. */
export class RpcError extends Error {
  constructor(
    readonly code: status,
    message: string,
  ) {
    super(message);
  }
}
