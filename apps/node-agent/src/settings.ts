import { HOST_PLUGINS } from '@hostkeel/plugin-defaults';
import { address, existingPath, milliseconds, pluginsSetting, serviceSettings } from '@hostkeel/service';
import * as z from 'zod';
import { fromKubelet } from './service-address.js';

export const agentSettings = serviceSettings.extend({
  nodeName: z.string().describe('The name of the Node that the agent runs on.'),
  hostRoot: existingPath.describe("Where the host's root directory is."),
  hostSystem: z
    .enum(['systemd', 'record'])
    .default('systemd')
    .describe('"systemd" runs service actions and reboots; "record" only writes them down.'),
  standIns: z
    .string()
    .optional()
    .describe('With "record", a directory of programs that back ends run in place of the host\'s.'),
  rebootClearsRun: z
    .stringbool()
    .default(false)
    .describe('With "record", whether a reboot empties /run under the root, "true" or "false".'),
  plugins: pluginsSetting([...HOST_PLUGINS.keys()]),
  policyAddress: fromKubelet.pipe(address).describe('The host:port of policy-service.'),
  rendererAddress: fromKubelet.pipe(address).describe('The host:port of config-renderer.'),
  caFile: existingPath.describe("The PEM certificate that signed the services' certificates."),
  tokenFile: existingPath.describe(
    'A service-account token with audience "hostkeel", bound to this pod or node.',
  ),
  tlsServerName: z.string().optional().describe("The name in the services' certificates, if not their host."),
  apiUrl: fromKubelet
    .pipe(z.url({ protocol: /^https$/, error: 'expected an https:// URL' }))
    .optional()
    .describe('The API server. If it answers while Hostkeel does not, a change is given longer.'),
  apiCaFile: existingPath.optional().describe("The PEM certificate that signed the API server's."),
  guardDeadlineMs: milliseconds
    .min(1000)
    .default(600_000)
    .describe('How long a change may stay uncommitted before it is undone.'),
  repairDrift: z
    .stringbool()
    .default(false)
    .describe('Whether to put drifted paths right, "true" or "false".'),
  driftScanMs: milliseconds
    .min(100)
    .default(300_000)
    .describe('The time between scans for drift that no watch reported.'),
});

export type AgentSettings = z.output<typeof agentSettings>;
