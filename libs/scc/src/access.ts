import { type PolicyRule, type Role, type RoleBinding, type Scc, Sccs } from '@hostkeel/api';

export interface Account {
  namespace: string;
  name: string;
}

/** Roles with ClusterRoles, and RoleBindings with ClusterRoleBindings. */
export interface Rbac {
  roles: readonly Role[];
  bindings: readonly RoleBinding[];
}

/** Picks, in their order, those of `sccs` that the account may use for pods in its own namespace. */
export type SccAccess = (account: Account, sccs: readonly Scc[]) => Scc[];

type Subject = NonNullable<RoleBinding['subjects']>[number];

const EVERYWHERE = '';
const key = (...parts: string[]): string => JSON.stringify(parts);
const userName = ({ namespace, name }: Account): string => `system:serviceaccount:${namespace}:${name}`;
const covers = (list: string[] | undefined, item: string): boolean =>
  list?.some((entry) => entry === item || entry === '*') ?? false;

/** The rules of a role that let its holders use some SCC. */
export function useRules({ rules }: Role): PolicyRule[] {
  return (rules ?? []).filter(
    ({ apiGroups, resources, verbs }) =>
      covers(verbs, 'use') && covers(apiGroups, Sccs.group) && covers(resources, Sccs.plural),
  );
}

/** RBAC knows no wildcard among resourceNames: naming none is what grants all. */
function grants({ resourceNames }: PolicyRule, name: string): boolean {
  return !resourceNames?.length || resourceNames.includes(name);
}

function subjectKey(scope: string, { kind, name, namespace }: Subject): string {
  if (kind !== 'ServiceAccount') return key(scope, kind, name);
  return key(scope, 'User', userName({ namespace: namespace?.length ? namespace : scope, name }));
}

function rulesBySubject({ roles, bindings }: Rbac): Map<string, PolicyRule[]> {
  const byRole = new Map(
    roles.map((role) => [key(role.metadata.namespace ?? EVERYWHERE, role.metadata.name), useRules(role)]),
  );
  const bySubject = new Map<string, PolicyRule[]>();
  for (const { metadata, roleRef, subjects } of bindings) {
    const scope = metadata.namespace ?? EVERYWHERE;
    const rules = byRole.get(key(roleRef.kind === 'ClusterRole' ? EVERYWHERE : scope, roleRef.name));
    if (!rules?.length) continue;
    for (const subject of subjects ?? []) {
      const holder = subjectKey(scope, subject);
      bySubject.set(holder, [...(bySubject.get(holder) ?? []), ...rules]);
    }
  }
  return bySubject;
}

/** Reads the RBAC objects once, so that asking about many accounts is cheap. */
export function sccAccess(rbac: Rbac): SccAccess {
  const bySubject = rulesBySubject(rbac);
  return (account, sccs) => {
    const user = userName(account);
    const groups = [
      'system:authenticated',
      'system:serviceaccounts',
      `system:serviceaccounts:${account.namespace}`,
    ];
    const rules = [EVERYWHERE, account.namespace]
      .flatMap((scope) => [key(scope, 'User', user), ...groups.map((group) => key(scope, 'Group', group))])
      .flatMap((holder) => bySubject.get(holder) ?? []);
    return sccs.filter(
      (scc) =>
        (scc.users ?? []).includes(user) ||
        (scc.groups ?? []).some((group) => groups.includes(group)) ||
        rules.some((rule) => grants(rule, scc.metadata.name)),
    );
  };
}
