// @peculiar/x509 throws on import unless this is loaded first.
import 'reflect-metadata';
import { KeyObject, webcrypto } from 'node:crypto';
import { BUILT_IN_POOLS, CUSTOM_RESOURCES, NodeAnnotation, toCrd, VERSION } from '@hostkeel/api';
import { onIdle, viewNode } from '@hostkeel/rollout';
import * as x509 from '@peculiar/x509';
import { examine } from './examine.js';
import { Denied, named, SERVICES } from './facts.js';
import { RIGHTS } from './rights.js';

const base64 = (text) => Buffer.from(text).toString('base64');

async function tlsData(names = ['hostkeel', 'config-renderer.hostkeel.svc']) {
  const signingAlgorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
  const keys = await webcrypto.subtle.generateKey(signingAlgorithm, true, ['sign', 'verify']);
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: 'CN=hostkeel',
    notBefore: new Date('2030-01-01'),
    notAfter: new Date('2031-01-01'),
    signingAlgorithm,
    keys,
    extensions: [new x509.SubjectAlternativeNameExtension(names.map((value) => ({ type: 'dns', value })))],
  });
  const pem = base64(certificate.toString('pem'));
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' });
  return { 'tls.crt': pem, 'ca.crt': pem, 'tls.key': base64(key) };
}

let tls, otherTls;
beforeAll(async () => ([tls, otherTls] = await Promise.all([tlsData(), tlsData(['hostkeel'])])));

function workload(name) {
  const metadata = { name, labels: { 'app.kubernetes.io/version': VERSION } };
  const template = { spec: { containers: [{}] } };
  if (name === 'node-agent') {
    const status = { desiredNumberScheduled: 1, numberReady: 1, updatedNumberScheduled: 1 };
    return { metadata, spec: { template }, status };
  }
  if (name === 'machine-os-builder') return { metadata, spec: { replicas: 0, template }, status: {} };
  return { metadata, spec: { replicas: 2, template }, status: { readyReplicas: 2, updatedReplicas: 2 } };
}

const CRDS = CUSTOM_RESOURCES.map(toCrd).map((crd) => ({
  ...crd,
  metadata: { ...crd.metadata, uid: 'ours' },
}));
const ENFORCE = 'pod-security.kubernetes.io/enforce';

function healthy() {
  return structuredClone({
    now: new Date('2030-06-01'),
    version: 'v1.31.0-eks-1',
    crds: CRDS,
    namespaces: ['hostkeel', 'hostkeel-builds'].map((name) => ({
      metadata: { name, labels: { [ENFORCE]: 'privileged' } },
    })),
    openShift: false,
    openShiftOperator: false,
    workloads: [...SERVICES, 'redis'].map(workload),
    pods: [
      {
        metadata: { name: 'agent', labels: { 'app.kubernetes.io/component': 'node-agent' } },
        spec: { nodeName: 'a' },
        status: { conditions: [{ type: 'Ready', status: 'True' }] },
      },
    ],
    accounts: SERVICES,
    wrongRights: [],
    tlsSecret: { data: tls },
    redisSecret: { data: { url: base64('redis://:hunter2@redis:6379') } },
    webhookRegistered: true,
    probe: 'refused',
    nodes: [
      { metadata: { name: 'a', annotations: { [NodeAnnotation.installation]: 'ours' } } },
      { metadata: { name: 'w', labels: { 'kubernetes.io/os': 'windows' } } },
    ],
    pools: BUILT_IN_POOLS,
    osConfigs: [],
  });
}

/** `change` edits a healthy installation, or is merged into it. */
function after(change) {
  const facts = healthy();
  if (typeof change === 'function') change(facts);
  else Object.assign(facts, change);
  return examine(facts);
}

const having = (result, checks) => checks.filter((check) => check.result === result).map(({ name }) => name);
const only = (...names) => ({ workloads: names.map(workload) });
const renderer = (facts) => named(facts.workloads, 'config-renderer');
const waiting = (reason) => [{ image: 'localhost/hostkeel:9', state: { waiting: { reason } } }];
const stalled = {
  conditions: [
    { type: 'Ready', status: 'False', reason: 'Why', message: 'the cause' },
    { type: 'Stalled', status: 'True', reason: 'Why', message: 'the cause' },
  ],
};
const customPool = (name) => ({ metadata: { name }, spec: BUILT_IN_POOLS.at(-1).spec });
const poolSchema = (facts) => facts.crds[1].spec.versions[0].schema.openAPIV3Schema;

function withhold({ nodes: [node] }) {
  node.metadata.annotations = {};
  const patch = onIdle(viewNode(node), { config: 'theirs', installation: 'theirs' }, 'ours');
  const [reason] = /its host was.*?adopt=true/.exec(JSON.stringify(patch));
  node.metadata.annotations[NodeAnnotation.reason] = JSON.parse(`"${reason}"`);
}

it('finds nothing wrong with a healthy installation', () => {
  expect(new Set(after({}).map(({ result }) => result))).toEqual(new Set(['ok']));
});

it.each([
  ['kubernetes', /too old: v1.30.9.*upgrade/, { version: 'v1.30.9' }],
  ['openshift', /same nodes.*platform=openshift/, { openShiftOperator: true }],
  ['crds', /missing: sccbaselines.*kubectl apply/, (f) => f.crds.pop()],
  [
    'crds',
    /older.*v1.spec.paused.*kubectl apply/,
    (f) => delete poolSchema(f).properties.spec.properties.paused,
  ],
  [
    'crds',
    /older.*v1alpha1/,
    (f) => f.crds.find(({ metadata }) => metadata.name.startsWith('machineosconfigs.')).spec.versions.pop(),
  ],
  ['namespaces', /hostkeel-builds is missing/, (f) => f.namespaces.pop()],
  ['namespaces', /being deleted/, (f) => (f.namespaces[0].metadata.deletionTimestamp = 'now')],
  ['namespaces', /baseline.*kubectl label/, (f) => (f.namespaces[0].metadata.labels[ENFORCE] = 'baseline')],
  ['rights', /account config-renderer is missing/, (f) => f.accounts.shift()],
  ['rights', /lacks rights: create machineconfigs.*helm/, { wrongRights: [RIGHTS[0]] }],
  ['rights', /does not give: list secrets.*binding/, { wrongRights: [RIGHTS.at(-1)] }],
  ['certificate', /hostkeel-tls is missing/, { tlsSecret: undefined }],
  ['certificate', /expires on 2031-01-01.*tls.generation/, { now: new Date('2030-12-20') }],
  ['certificate', /expired on 2031-01-01/, { now: new Date('2031-01-02') }],
  ['certificate', /not valid before 2030-01-01/, { now: new Date('2029-01-01') }],
  ['certificate', /lacks names: config-renderer.hostkeel.svc/, (f) => (f.tlsSecret.data = otherTls)],
  ['certificate', /did not sign/, (f) => (f.tlsSecret.data['ca.crt'] = otherTls['ca.crt'])],
  ['certificate', /not the key/, (f) => (f.tlsSecret.data['tls.key'] = otherTls['tls.key'])],
  ['certificate', /no PEM certificate in tls.crt/, (f) => (f.tlsSecret.data['tls.crt'] = base64('hunter2'))],
  ['redis-secret', /hostkeel-redis is missing/, { redisSecret: undefined }],
  ['redis-secret', /no Redis URL/, { redisSecret: { data: { url: base64('hunter2') } } }],
  ['workloads', /missing: policy-service/, only('config-renderer', 'node-agent')],
  ['workloads', /missing: config-renderer, policy-service, node-agent/, only()],
  [
    'workloads',
    /missing: secret-canonicalizer, build/,
    { ...only(...SERVICES.slice(0, 3)), osConfigs: [{}] },
  ],
  [
    'workloads',
    /1 of 2 pods ready.*deployment\/config-renderer/,
    (f) => (renderer(f).status.readyReplicas = 1),
  ],
  ['workloads', /0 of 1 pods ready.*daemonset\/node-agent/, (f) => (f.workloads[2].status.numberReady = 0)],
  ['workloads', /scaled to 0.*kubectl scale/, (f) => (renderer(f).spec.replicas = 0)],
  ['workloads', /1 of 2 pods on its latest/, (f) => (renderer(f).status.updatedReplicas = 1)],
  [
    'workloads',
    /pull localhost\/hostkeel:9/,
    (f) => (f.pods[0].status.containerStatuses = waiting('ErrImagePull')),
  ],
  [
    'workloads',
    /releases: 0.0.1, /,
    (f) => (renderer(f).metadata.labels['app.kubernetes.io/version'] = '0.0.1'),
  ],
  ['admission', /does not answer.*9443/, { probe: 'admitted' }],
  ['admission', /another reason: no such kind/, { probe: { failure: 'no such kind' } }],
  ['nodes', /no working agent: a"/, { pods: [] }],
  ['nodes', /no working agent: a"/, (f) => (f.nodes[0].metadata.annotations = {})],
  ['nodes', /5001 nodes, over the node limit of 5,000/, (f) => (f.nodes = Array(5001).fill(f.nodes[0]))],
  ['nodes', /in no pool: a"/, { pools: BUILT_IN_POOLS.slice(0, 1) }],
  ['nodes', /several custom pools: a"/, { pools: ['x', 'y'].map(customPool) }],
  ['nodes', /another installation.*adopt=true/, (f) => (f.crds[0].metadata.uid = 'newer')],
  ['nodes', /another installation.*adopt=true/, withhold],
  ['pools', /master has stalled \(Why\): the cause.*retry master/, (f) => (f.pools[0].status = stalled)],
  ['pools', /no pools/, { pools: [], nodes: [] }],
  [
    'builds',
    /os has stalled.*the cause.*rebuild/,
    { osConfigs: [{ metadata: { name: 'os' }, status: stalled }] },
  ],
])('%s: says %s', (name, said, change) => {
  const checks = after(change);
  expect(having('fault', checks)).toEqual([name]);
  expect(JSON.stringify(checks.find((check) => check.name === name).faults)).toMatch(said);
  expect(JSON.stringify(checks)).not.toContain('hunter2');
});

const NO_NODES = ['admission', 'nodes', 'pools', 'builds'];
const sccOnly = { ...only('scc-reconciler'), webhookRegistered: false, pools: [] };

it.each([
  ['admission turned off', { webhookRegistered: false, probe: 'admitted' }, ['admission']],
  ['optional services turned off', only(...SERVICES.slice(0, 3)), []],
  ['SCCs alone', sccOnly, NO_NODES],
  ['OpenShift', { ...sccOnly, openShift: true, openShiftOperator: true, crds: CRDS.slice(-1) }, NO_NODES],
  [
    'no right to Secrets',
    { tlsSecret: new Denied(), redisSecret: new Denied() },
    ['certificate', 'redis-secret'],
  ],
  [
    'no right to workloads',
    { workloads: new Denied(), pods: new Denied() },
    ['namespaces', 'rights', 'workloads'],
  ],
])('finds no fault with %s', (_, change, skipped) => {
  const checks = after(change);
  expect([having('fault', checks), having('skipped', checks)]).toEqual([[], skipped]);
});
