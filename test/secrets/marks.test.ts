import { expect, test } from 'vitest';
import { build } from '../../src/engine/build.js';
import { hide } from '../../src/secrets/mask.js';
import { writeJson } from '../../src/yaml/json.js';
import { inline, object, refusal, render, replace, treeOf } from '../support/engine.js';

const WORD = 'hunter2';

async function shown(objects, fields = {}) {
  const files = treeOf({ './': { resources: ['app.yaml'], ...fields }, 'app.yaml': objects });
  const [{ doc }] = (await build({ files, path: '.' })).objects;
  expect(writeJson(doc, {})).toContain(WORD);
  return writeJson(hide(doc), {});
}

test('a value is secret before a later operation of the same JSON patch copies it', async () => {
  const patch = inline([
    { op: 'add', path: '/stringData', value: { k: WORD } },
    { op: 'copy', from: '/stringData/k', path: '/metadata/annotations/a' },
  ]);
  expect(await shown([object('Secret', 's')], { patches: [{ patch, target: {} }] })).not.toContain(WORD);
});

test('a Secret inside a custom resource is secret, and a reference to one is not', async () => {
  const objects = [object('Secret', 's', { stringData: { k: WORD } }), { kind: 'Secret', name: 'named' }];
  const text = await shown([object('Template', 't', { objects }, 'template.openshift.io/v1')]);
  expect(text).not.toContain(WORD);
  expect(text).toContain('named');
});

test.each([
  { replacements: [replace({ kind: 'Secret', fieldPath: 'data.hunter' }, {}, 'type')] },
  { patches: [{ patch: inline([{ op: 'remove', path: '/data/hunter' }]), target: {} }] },
])("no suggestion names an env file's line that lacks its equals sign", async (fields) => {
  const files = { './': { secretGenerator: [{ name: 's', envs: ['e'] }], ...fields }, e: WORD };
  expect(await refusal(render(files))).not.toContain(WORD);
});
