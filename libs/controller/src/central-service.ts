import { setFlagsFromString } from 'node:v8';
import { TokenReviews } from '@hostkeel/api';
import {
  authenticator,
  type CallerRule,
  GrpcServer,
  grpcSettings,
  nodeOfReview,
  type ServiceContext,
  TOKEN_AUDIENCE,
} from '@hostkeel/service';
import type { z } from 'zod';
import { ControllerService, controllerSettings } from './controller-service.js';
import type { Controller } from './controller.js';

export const centralSettings = controllerSettings.extend(grpcSettings);

/** A service that also answers gRPC calls: those of node agents, unless `callers` admits others. */
export class CentralService extends ControllerService {
  readonly grpc: GrpcServer;

  constructor(context: ServiceContext<z.output<typeof centralSettings>>, callers: CallerRule = nodeOfReview) {
    super(context);
    // V8 would let the heap grow to four times what is in use, which with thousands of agents is hundreds of MiB.
    setFlagsFromString('--heap-growing-percent=50');
    this.grpc = new GrpcServer(
      context,
      authenticator(async (token) => {
        const review = { metadata: { name: '' }, spec: { token, audiences: [TOKEN_AUDIENCE] } };
        return (await this.kube.create(TokenReviews, review)).status;
      }, callers),
    );
  }

  override async start(controllers: readonly Controller[]): Promise<void> {
    await super.start(controllers);
    await this.grpc.listen();
  }
}
