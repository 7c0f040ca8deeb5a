import * as z from 'zod';
import {
  fields,
  flag,
  forbidden,
  integer,
  listOf,
  mapOf,
  oneOf,
  path,
  type Rule,
  rule,
  text,
  textThat,
} from './rules.js';
import { goCipher, TLS_VERSIONS } from './tls.js';
import { cpuSet, duration, durationThat, isPercentage, isQuantity, quantity } from './units.js';

export const TYPE = { apiVersion: 'kubelet.config.k8s.io/v1beta1', kind: 'KubeletConfiguration' };

const all = (check: Rule, names: string): Record<string, Rule> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, check]));
const int64 = (least: number): Rule => integer(least, Number.MAX_SAFE_INTEGER);

const signal = oneOf(
  ...['memory', 'allocatableMemory', 'pid'].map((name) => `${name}.available`),
  ...['nodefs', 'imagefs', 'containerfs'].flatMap((name) => [`${name}.available`, `${name}.inodesFree`]),
);
const AMOUNT = 'a quantity or a percentage, such as "500Mi" or "10%"';
const threshold = textThat(
  `${AMOUNT}; "0%" turns the signal off`,
  (value) => isPercentage(value) || (isQuantity(value) && parseFloat(value) > 0),
);
const reclaim = textThat(
  AMOUNT,
  (value) => isQuantity(value) || (isPercentage(value) && parseFloat(value) > 0),
);
const quantityOrNumber: Rule = (value, at) => quantity(typeof value === 'number' ? String(value) : value, at);
const logStream = fields({ splitStream: flag, infoBufferSize: quantityOrNumber });
const NAMESPACED = /^(kernel[./](shm|msg|sem|domainname)|fs[./]mqueue[./]|net[./]|user[./])[-\w./]*\*?$/;
const sysctl = textThat(
  'a sysctl that pods have their own of, such as "net.core.somaxconn" or "kernel.msg*"',
  (value) => NAMESPACED.test(value),
);
const DNS = 'new pods would lose the DNS of the cluster; change it with the tool that installed the node';
const HEALTH =
  'a node undoes any change after which the kubelet does not answer at 127.0.0.1:10248; remove it';

const FORBIDDEN: Record<string, Rule> = {
  cgroupDriver: forbidden('it must match the runtime and every running pod; replace the node to change it'),
  clusterDNS: forbidden(DNS),
  clusterDomain: forbidden(DNS),
  featureGates: forbidden(
    'a kubelet does not start with a gate that its release has dropped, so an upgrade would strand the node; set gates with the tool that upgrades it',
  ),
  failSwapOn: forbidden('a node that gains swap would not start its kubelet; only false is allowed', false),
  staticPodPath: forbidden('the static pods of the node would stop; only "" is allowed, on workers', ''),
  staticPodURLHeader: forbidden(
    'headers hold credentials, which a MachineConfig must not; write that drop-in with a HostConfig file from a Secret',
  ),
  healthzPort: forbidden(HEALTH, 10248),
  healthzBindAddress: forbidden(HEALTH, '', '127.0.0.1', '0.0.0.0', '::'),
  providerID: forbidden('it names one machine, and a pool has many; remove it'),
  runOnce: forbidden('the kubelet would exit; remove it', false),
};

/** The fields of KubeletConfiguration v1beta1, with the bounds that the kubelet checks as it starts. */
const FIELDS: Record<string, Rule> = {
  ...FORBIDDEN,
  apiVersion: oneOf(TYPE.apiVersion),
  kind: oneOf(TYPE.kind),
  ...all(
    flag,
    `cgroupsPerQOS cpuCFSQuota enableContentionProfiling enableControllerAttachDetach enableDebugFlagsHandler
    enableDebuggingHandlers enableProfilingHandler enableServer enableSystemLogHandler enableSystemLogQuery
    failCgroupV1 kernelMemcgNotification localStorageCapacityIsolation makeIPTablesUtilChains
    mergeDefaultEvictionSettings protectKernelDefaults registerNode rotateCertificates seccompDefault
    serializeImagePulls serverTLSBootstrap singleProcessOOMKill`,
  ),
  ...all(
    duration,
    `cpuManagerReconcilePeriod evictionPressureTransitionPeriod fileCheckFrequency httpCheckFrequency
    imageMaximumGCAge imageMinimumGCAge nodeStatusReportFrequency nodeStatusUpdateFrequency
    runtimeRequestTimeout streamingConnectionIdleTimeout syncFrequency volumeStatsAggPeriod`,
  ),
  ...all(
    integer(),
    `eventBurst eventRecordQPS kubeAPIBurst kubeAPIQPS maxPods nodeLeaseDurationSeconds podsPerCore
    registryBurst registryPullQPS`,
  ),
  ...all(path, 'podLogsDir resolvConf tlsCertFile tlsPrivateKeyFile volumePluginDir'),
  ...all(
    text,
    `cgroupRoot containerRuntimeEndpoint imageServiceEndpoint kubeletCgroups kubeReservedCgroup podCIDR
    staticPodURL systemCgroups systemReservedCgroup`,
  ),
  ...all(integer(0, 65535), 'port readOnlyPort'),
  ...all(integer(0, 100), 'imageGCHighThresholdPercent imageGCLowThresholdPercent'),
  ...all(integer(0, 31), 'iptablesDropBit iptablesMasqueradeBit'),
  ...all(integer(1), 'containerLogMaxWorkers maxParallelImagePulls'),
  ...all(mapOf(text), 'cpuManagerPolicyOptions topologyManagerPolicyOptions'),
  ...all(mapOf(threshold, signal), 'evictionHard evictionSoft'),
  ...all(mapOf(quantity, oneOf('cpu', 'memory', 'ephemeral-storage', 'pid')), 'kubeReserved systemReserved'),
  ...all(
    durationThat('"0s", or a duration of "1s" or more', (length) => length === 0 || length >= 1),
    'shutdownGracePeriod shutdownGracePeriodCriticalPods',
  ),
  address: textThat(
    'an IP address',
    (value) => value === '' || z.ipv4().or(z.ipv6()).safeParse(value).success,
  ),
  allowedUnsafeSysctls: listOf(sysctl),
  authentication: fields({
    anonymous: fields({ enabled: flag }),
    webhook: fields({ enabled: flag, cacheTTL: duration }),
    x509: fields({ clientCAFile: path }),
  }),
  authorization: fields({
    mode: oneOf('', 'AlwaysAllow', 'Webhook'),
    webhook: fields({ cacheAuthorizedTTL: duration, cacheUnauthorizedTTL: duration }),
  }),
  configMapAndSecretChangeDetectionStrategy: oneOf('', 'Get', 'Cache', 'Watch'),
  containerLogMaxFiles: integer(2),
  containerLogMaxSize: quantity,
  containerLogMonitorInterval: durationThat('a duration of "3s" or more', (length) => length >= 3),
  contentType: oneOf('', 'application/vnd.kubernetes.protobuf', 'application/json', 'application/cbor'),
  cpuCFSQuotaPeriod: durationThat('a duration from "1ms" to "1s"', (length) => length >= 1e-3 && length <= 1),
  cpuManagerPolicy: oneOf('', 'none', 'static'),
  crashLoopBackOff: fields({
    maxContainerRestartPeriod: durationThat(
      'a duration from "1s" to "300s"',
      (length) => length >= 1 && length <= 300,
    ),
  }),
  defaultPodSysctls: mapOf(text, sysctl),
  enforceNodeAllocatable: listOf(
    oneOf(
      'none',
      'pods',
      ...['system', 'kube'].flatMap((who) => [`${who}-reserved`, `${who}-reserved-compressible`]),
    ),
  ),
  evictionMaxPodGracePeriod: integer(-1),
  evictionMinimumReclaim: mapOf(reclaim, signal),
  evictionSoftGracePeriod: mapOf(duration, signal),
  hairpinMode: oneOf('', 'promiscuous-bridge', 'hairpin-veth', 'none'),
  imagePullCredentialsVerificationPolicy: oneOf(
    '',
    'NeverVerify',
    'NeverVerifyPreloadedImages',
    'NeverVerifyAllowlistedImages',
    'AlwaysVerify',
  ),
  logging: fields({
    format: oneOf('', 'text', 'json'),
    flushFrequency: (value, at) => (typeof value === 'number' ? int64(0) : duration)(value, at),
    verbosity: integer(),
    vmodule: listOf(fields({ filePattern: text, verbosity: integer() })),
    options: fields({ text: logStream, json: logStream }),
  }),
  maxOpenFiles: int64(0),
  memoryManagerPolicy: oneOf('', 'None', 'Static'),
  memoryReservationPolicy: oneOf('', 'None', 'TieredReservation'),
  memorySwap: fields({ swapBehavior: oneOf('', 'NoSwap', 'LimitedSwap') }),
  memoryThrottlingFactor: rule(
    'a number above 0, up to 1',
    (value) => typeof value === 'number' && value > 0 && value <= 1,
  ),
  nodeStatusMaxImages: integer(-1),
  oomScoreAdj: integer(-1000, 1000),
  podPidsLimit: int64(-1),
  preloadedImagesVerificationAllowlist: listOf(text),
  qosReserved: mapOf(textThat('a percentage, such as "50%"', isPercentage), oneOf('memory')),
  registerWithTaints: listOf(
    fields({ key: text, value: text, effect: oneOf('NoSchedule', 'PreferNoSchedule', 'NoExecute') }),
  ),
  reservedMemory: listOf(
    fields({
      numaNode: integer(),
      limits: mapOf(
        quantityOrNumber,
        textThat('memory or hugepages-SIZE', (name) => /^(memory|hugepages-\w+)$/.test(name)),
      ),
    }),
  ),
  reservedSystemCPUs: cpuSet,
  showHiddenMetricsForVersion: textThat('a release, such as "1.33"', (value) => /^(\d+\.\d+)?$/.test(value)),
  shutdownGracePeriodByPodPriority: listOf(
    fields({ priority: integer(-(2 ** 31)), shutdownGracePeriodSeconds: int64(0) }),
  ),
  tlsCipherSuites: listOf(goCipher),
  tlsCurvePreferences: listOf(integer(1, 65535)),
  tlsMinVersion: oneOf('', ...TLS_VERSIONS),
  topologyManagerPolicy: oneOf('', 'none', 'best-effort', 'restricted', 'single-numa-node'),
  topologyManagerScope: oneOf('', 'container', 'pod'),
  tracing: fields({ endpoint: text, samplingRatePerMillion: integer(0, 1_000_000) }),
  userNamespaces: fields({
    idsPerPod: rule(
      'a multiple of 65536 that is below 4294967296',
      (value) => typeof value === 'number' && value > 0 && value < 2 ** 32 && value % 65536 === 0,
    ),
  }),
};

export function isKubeletField(name: string): boolean {
  return Object.hasOwn(FIELDS, name);
}

export const checkConfiguration = fields(FIELDS, (key) => {
  const longer = Object.keys(FIELDS).find((name) => name.toLowerCase().startsWith(key.toLowerCase()));
  if (longer && key.length > 3) return `did you mean "${longer}"?`;
  return ['logLevel', 'tlsSecurityProfile', 'autoSizingReserved'].includes(key)
    ? 'move it up, to spec'
    : 'use a field of KubeletConfiguration v1beta1';
});
