import { type ControllerConfig, ControllerConfigs, NAMESPACE } from '@hostkeel/api';
import { messageOf } from '@hostkeel/host-model';
import { error, type Finding, formatObjectUrl, parseObjectUrl, quote } from '@hostkeel/ignition';
import {
  BUILT_IN_ROLES,
  configForRole,
  defineGenerator,
  definePlugin,
  type Generated,
  IGNITION,
  PLUGIN_API_VERSION,
  SOURCE_LABEL,
} from '@hostkeel/plugin-api';
import * as z from 'zod';

/** The kubelet looks in its root directory first, and reads the file again after five minutes at most. */
const PATH = '/var/lib/kubelet/config.json';
const KEY = '.dockerconfigjson';
const AT = ['spec', 'pullSecret'];

const reference = z.object({ name: z.string(), namespace: z.string(), kind: z.string() }).partial();

function generate({ pullSecret }: ControllerConfig['spec']): Generated {
  const { data } = reference.safeParse(pullSecret ?? {});
  if (!data) return { findings: [error(AT, 'this must refer to a Secret; write {name: NAME}')] };
  if (!data.name && !data.namespace) return { configs: [] };
  const source = formatObjectUrl({ scheme: 'secret', name: data.name ?? '', key: KEY });
  const findings = check(data, source);
  if (findings.length > 0) return { findings };
  return {
    configs: BUILT_IN_ROLES.map((role) =>
      configForRole(role, `99-${role}-generated-pull-secret`, {
        config: {
          ignition: IGNITION,
          storage: { files: [{ path: PATH, mode: 0o600, overwrite: true, contents: { source } }] },
        },
        hostkeel: { actions: [{ kind: 'file', name: PATH, steps: [{ type: 'None' }] }] },
      }),
    ),
  };
}

function check({ name, namespace, kind }: z.infer<typeof reference>, source: string): Finding[] {
  const findings: Finding[] = [];
  if (kind && kind !== 'Secret')
    findings.push(
      error([...AT, 'kind'], `${quote(kind)} cannot hold a pull secret; write Secret, or remove it`),
    );
  if (namespace && namespace !== NAMESPACE) {
    const mend = `copy the Secret there, label it ${SOURCE_LABEL}=true, and remove this field`;
    findings.push(
      error([...AT, 'namespace'], `Secrets are read only in the namespace ${NAMESPACE}; ${mend}`),
    );
  }
  try {
    if (!name || name.includes('/')) throw new Error("this must be the Secret's name alone; give it");
    parseObjectUrl(source);
  } catch (cause) {
    findings.push(error([...AT, 'name'], messageOf(cause)));
  }
  return findings;
}

const generator = defineGenerator({
  name: 'pull-secret',
  input: { resource: ControllerConfigs, fields: ['pullSecret'] },
  generate: ({ object }) => generate(object.spec),
});

export default definePlugin({
  name: 'pull-secret',
  apiVersion: PLUGIN_API_VERSION,
  provide: () => ({ generators: [generator] }),
});
