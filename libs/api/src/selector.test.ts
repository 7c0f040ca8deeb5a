import {
  labelSelector,
  selectorMatcher,
  selectorProblem,
  selectorQuery,
  selectorsOverlap,
} from './selector.js';

const expression = (operator, values) => ({ matchExpressions: [{ key: 'role', operator, values }] });

it.each([
  [{ matchLabels: { role: 'a' } }, 'role in (a)', [true, false, false]],
  [expression('In', ['a', 'b']), 'role in (a,b)', [true, true, false]],
  [expression('NotIn', ['a']), 'role notin (a)', [false, true, true]],
  [expression('Exists'), 'role', [true, true, false]],
  [expression('DoesNotExist'), '!role', [false, false, true]],
])('%j', (selector, query, matches) => {
  expect(selectorProblem(selector)).toBeUndefined();
  expect(selectorQuery(selector)).toBe(query);
  expect([{ role: 'a' }, { role: 'b' }, undefined].map(selectorMatcher(selector))).toEqual(matches);
});

it.each([
  [{}, /is empty/],
  [{ matchLabels: {} }, /is empty/],
  [{ matchLabels: { 'a b': 'c' } }, /key "a b"/],
  [{ matchLabels: { role: 'a),b' } }, /value "a\),b"/],
  [expression('NotIn', []), /no values/],
  [expression('Exists', ['a']), /with values/],
])('matches nothing with %j, and says why', (selector, problem) => {
  expect(selectorProblem(selector)).toMatch(problem);
  expect(selectorMatcher(selector)({ role: 'a' })).toBe(false);
});

it('does not take an inherited property for a label', () => {
  expect(selectorMatcher({ matchExpressions: [{ key: 'constructor', operator: 'Exists' }] })({})).toBe(false);
});

it.each(['__proto__', 'constructor'])('is not widened by the key %s', (key) => {
  const selector = labelSelector.parse({ matchLabels: { a: 'b', [key]: 'c' } });
  expect(selectorMatcher(selector)({ a: 'b' })).toBe(false);
  expect(selectorProblem(selector)?.includes('no label can have')).toBe(key === '__proto__' || undefined);
});

it.each([
  [expression('In', ['a', 'b']), expression('NotIn', ['a']), true],
  [expression('Exists'), expression('NotIn', ['a']), true],
  [expression('In', ['a']), { matchLabels: { zone: 'b' } }, true],
  [expression('In', ['a']), { matchLabels: { role: 'b' } }, false],
  [expression('Exists'), expression('DoesNotExist'), false],
])('tells whether %j and %j can select one node', (a, b, overlap) =>
  expect(selectorsOverlap(a, b)).toBe(overlap),
);
