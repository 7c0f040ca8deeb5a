import { type CallOptions, Metadata, type ServiceError, status } from '@grpc/grpc-js';
import { BUILDS_NAMESPACE } from '@hostkeel/api';
import { type Access, type Answer, SecretServiceClient } from '@hostkeel/contracts';
import { type DialSettings, dialWith, redialling } from '@hostkeel/service';

const DEADLINE_MS = 60_000;
const namespace = BUILDS_NAMESPACE;

/** secret-canonicalizer's verdict on a Secret. Any other failure says nothing about it. */
export class BadSecret extends Error {
  constructor(
    readonly missing: boolean,
    message: string,
  ) {
    super(message);
  }
}

interface RegistryAnswer {
  answer: Answer;
  message: string;
}

function call<T>(
  send: (
    metadata: Metadata,
    options: CallOptions,
    done: (error: ServiceError | null, response: T) => void,
  ) => void,
): Promise<T> {
  return new Promise((resolve, reject) =>
    send(new Metadata(), { deadline: Date.now() + DEADLINE_MS }, (error, response) => {
      if (!error) resolve(response);
      else if ([status.NOT_FOUND, status.FAILED_PRECONDITION].includes(error.code))
        reject(new BadSecret(error.code === status.NOT_FOUND, error.details));
      else reject(new Error(`secret-canonicalizer: ${error.details}`));
    }),
  );
}

/** All that this service does with credentials, which it only ever names. No name means an anonymous request. */
export class Canonicalizer {
  readonly #client: () => SecretServiceClient;

  constructor(address: string, settings: DialSettings) {
    this.#client = redialling(() => new SecretServiceClient(address, ...dialWith(settings)));
  }

  /** The name of a Secret in the modern format, with the present credentials of the given one. */
  async resolve(name: string | undefined): Promise<string | undefined> {
    if (!name) return undefined;
    return (await call<{ name: string }>((...rest) => this.#client().resolve({ namespace, name }, ...rest)))
      .name;
  }

  checkAccess(access: Access, image: string, name = ''): Promise<RegistryAnswer> {
    return call((...rest) => this.#client().checkAccess({ namespace, name, image, access }, ...rest));
  }

  deleteImage(image: string, name = ''): Promise<RegistryAnswer> {
    return call((...rest) => this.#client().deleteImage({ namespace, name, image }, ...rest));
  }
}
