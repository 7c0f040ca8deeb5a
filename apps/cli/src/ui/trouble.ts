import { messageOf } from '@hostkeel/host-model';
import { hasCode } from '@hostkeel/kube';
import type { Trouble } from '@hostkeel/overview';

/** What a failed read means to someone who looks at the page. */
export function troubleOf(error: unknown): Trouble {
  if (hasCode(error, 403)) {
    const message = `${error.message}. Ask an administrator for that right, or choose another --context.`;
    return { state: 'forbidden', message };
  }
  if (hasCode(error, 401)) {
    const message =
      'The cluster does not accept the kubeconfig\'s credentials. Log in again, and restart "hostkeel ui".';
    return { state: 'forbidden', message };
  }
  if (hasCode(error, 404)) {
    const message =
      "The cluster does not serve this kind. Install Hostkeel's CRDs, or choose another --context.";
    return { state: 'absent', message };
  }
  return { state: 'disconnected', message: messageOf(error) };
}
