import {
  configForRole,
  defineGenerator,
  definePlugin,
  error,
  type Generator,
  IGNITION,
  type KubeObject,
  type LabelSelector,
  PLUGIN_API_VERSION,
  poolsChosen,
  type Resource,
  textFile,
} from '@hostkeel/plugin-api';
import * as z from 'zod';

interface LoginBanner extends KubeObject {
  // Offline there is no API server to check the object, so the generator trusts none of it.
  spec: { text?: unknown; machineConfigPoolSelector?: LabelSelector };
}

const LoginBanners: Resource<LoginBanner> = {
  group: 'example.com',
  version: 'v1',
  kind: 'LoginBanner',
  plural: 'loginbanners',
};

function banners(organisation: string): Generator<LoginBanner> {
  return defineGenerator({
    name: 'login-banner',
    input: { resource: LoginBanners },
    generate({ object: { metadata, spec }, pools }) {
      const { roles, findings } = poolsChosen(spec.machineConfigPoolSelector, pools);
      if (typeof spec.text !== 'string' || spec.text.trim() === '')
        return { findings: [...findings, error(['spec', 'text'], 'there is no text; write some')] };
      const file = textFile(`/etc/motd.d/${metadata.name}`, `${organisation}: ${spec.text.trim()}\n`);
      const configs = roles.map((role) =>
        configForRole(role, `99-${role}-generated-banner-${metadata.name}`, {
          config: { ignition: IGNITION, storage: { files: [file] } },
          // Without a rule, a change to the file would cost a reboot.
          hostkeel: { actions: [{ kind: 'file', name: file.path, steps: [{ type: 'None' }] }] },
        }),
      );
      return { configs, findings };
    },
  });
}

export default definePlugin({
  name: 'banner',
  apiVersion: PLUGIN_API_VERSION,
  settings: z.strictObject({ organisation: z.string().min(1) }),
  provide: ({ organisation }) => ({ generators: [banners(organisation)] }),
});
