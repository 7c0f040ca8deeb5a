import { scc } from '../test/sccs.js';
import { sccAccess } from './access.js';

const ACCOUNT = { namespace: 'shop', name: 'cart' };
const USER = 'system:serviceaccount:shop:cart';
const USE = {
  apiGroups: ['security.openshift.io'],
  resources: ['securitycontextconstraints'],
  verbs: ['use'],
};
const SUBJECT = { kind: 'ServiceAccount', ...ACCOUNT };

it.each([
  [{ users: [USER] }, 1],
  [{ users: ['cart', 'system:serviceaccount:other:cart'] }, 0],
  [{ groups: ['system:authenticated'] }, 1],
  [{ groups: ['system:serviceaccounts'] }, 1],
  [{ groups: ['system:serviceaccounts:shop'] }, 1],
  [{ groups: ['system:serviceaccounts:other'], users: null }, 0],
])('finds through %j: %i', (fields, count) => {
  expect(sccAccess({ roles: [], bindings: [] })(ACCOUNT, [scc(fields)])).toHaveLength(count);
});

it.each([
  [{}, 'ab'],
  [{ rule: { resourceNames: ['b'] } }, 'b'],
  [{ rule: { resourceNames: ['*'] } }, ''],
  [{ rule: { apiGroups: ['*'], resources: ['*'], verbs: ['*'] } }, 'ab'],
  [{ rule: { verbs: ['get'] } }, ''],
  [{ rule: { apiGroups: [''] } }, ''],
  [{ rule: { resources: ['pods'] } }, ''],
  [{ boundIn: 'shop' }, 'ab'],
  [{ boundIn: 'other' }, ''],
  [{ boundIn: 'shop', roleIn: 'shop' }, 'ab'],
  [{ boundIn: 'shop', roleIn: 'other' }, ''],
  [{ boundIn: 'shop', subject: { kind: 'ServiceAccount', name: 'cart' } }, 'ab'],
  [{ subject: { kind: 'User', name: USER } }, 'ab'],
  [{ subject: { kind: 'User', name: 'system:authenticated' } }, ''],
  [{ subject: { kind: 'Group', name: 'system:authenticated' } }, 'ab'],
])('finds through RBAC %j: "%s"', ({ rule, boundIn, roleIn, subject = SUBJECT }, names) => {
  const role = { metadata: { name: 'r', namespace: roleIn }, rules: [{ ...USE, ...rule }] };
  const roleRef = { kind: roleIn ? 'Role' : 'ClusterRole', name: 'r' };
  const binding = { metadata: { name: 'b', namespace: boundIn }, roleRef, subjects: [subject] };
  const usable = sccAccess({ roles: [role], bindings: [binding] })(ACCOUNT, [scc({}, 'a'), scc({}, 'b')]);
  expect(usable.map(({ metadata }) => metadata.name).join('')).toBe(names);
});
