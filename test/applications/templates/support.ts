import { Budget } from '../../../src/applications/templates/budget.js';
import { dataOf } from '../../../src/applications/templates/data.js';
import { executeTemplate } from '../../../src/applications/templates/execute.js';
import { parseTemplate } from '../../../src/applications/templates/parse.js';
import { StringMap } from '../../../src/applications/templates/values.js';
import { fromValue } from '../../../src/yaml/json.js';

export const DATA = {
  name: 'Web',
  n: 3,
  big: 1234567,
  half: 0.5,
  yes: true,
  null: null,
  empty: '',
  list: ['a', 'b', 'c'],
  map: { b: { c: 'deep' }, a: 1 },
};

export function run(template: string, missingKey = 'default', budget = new Budget()) {
  const data = dataOf(fromValue(DATA)).set('labels', new StringMap(Object.entries({ env: 'prod', 'a-b': 'c' })));
  return executeTemplate(parseTemplate(template), data, { missingKey, budget });
}
