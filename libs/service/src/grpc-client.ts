import { readFile } from 'node:fs/promises';
import {
  type ChannelCredentials,
  type ClientOptions,
  credentials,
  experimental,
  Metadata,
} from '@grpc/grpc-js';
import { authority, grpcProvider } from './certificates.js';

export interface DialSettings {
  caFile: string;
  tokenFile: string;
  /** The name to expect in the server's certificate, when the address is not that name. */
  tlsServerName?: string;
}

/** By file, so that a process polls each once however many channels it has. */
const authorities = new Map<string, ReturnType<typeof authority>>();

/** The last two arguments of a generated client's constructor. */
export function dialWith({
  caFile,
  tokenFile,
  tlsServerName,
}: DialSettings): [ChannelCredentials, ClientOptions] {
  // The kubelet rotates the token, so it is read for each call.
  const bearer = credentials.createFromMetadataGenerator((_, done) => {
    readFile(tokenFile, 'utf8')
      .then((token) => {
        const metadata = new Metadata();
        metadata.set('authorization', `Bearer ${token.trim()}`);
        done(null, metadata);
      })
      .catch(done);
  });
  const ca = authorities.get(caFile) ?? authority(caFile);
  authorities.set(caFile, ca);
  const tls = experimental.createCertificateProviderChannelCredentials(grpcProvider({ ca }), null);
  return [
    credentials.combineChannelCredentials(tls, bearer),
    {
      'grpc.keepalive_time_ms': 30_000,
      'grpc.keepalive_timeout_ms': 10_000,
      'grpc.initial_reconnect_backoff_ms': 200,
      'grpc.max_reconnect_backoff_ms': 5000,
      // The services are inside the cluster, whatever proxy the host uses for the outside.
      'grpc.enable_http_proxy': 0,
      'grpc.enable_channelz': 0,
      // A new channel would otherwise take over the stuck connection of the one that it replaces.
      'grpc.use_local_subchannel_pool': 1,
      'grpc.service_config_disable_resolution': 1,
      ...(tlsServerName && { 'grpc.ssl_target_name_override': tlsServerName }),
    },
  ];
}
