import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { Document, isCollection, isScalar, parse, parseDocument, visit } from 'yaml';
import { unlessRefused } from '../../src/diagnostics/error.js';
import { readForEdit } from '../../src/edit/text/rewrite.js';
import { toValue } from '../../src/yaml/json.js';
import { Dice } from '../differential/generate/dice.js';
import { applyEdit } from './apply.js';

const RUNS = Number(process.env.EDIT_FUZZ_RUNS ?? 250);
const TEXTS = ['a', '1.10', 'yes', '', 'a: b', '# no', "it's", ' a ', 'a\nb', 'a\n# b\n', 'a\n\n', ' a\nb', '[a]', 'é'];

function kustomization(dice: Dice) {
  const pairs = () => Object.fromEntries(dice.some(3, ['a', 'b', 'c']).map((key) => [key, dice.pick(TEXTS)]));
  const shared = pairs();
  const fields = {
    resources: dice.pick([null, [], dice.some(3, ['a.yaml', 'b.yaml', 'parts/x'])]),
    namespace: dice.pick([null, 'old']),
    commonLabels: dice.pick([{}, shared, pairs()]),
    commonAnnotations: dice.pick([shared, pairs()]),
    labels: [{ pairs: dice.pick([shared, pairs()]) }],
    images: dice.some(3, [
      { name: 'web', newTag: '1' },
      { digest: 'd', name: 'db' },
      { name: 'api', newName: 'web' },
    ]),
    replicas: dice.some(2, [
      { name: 'web', count: 1 },
      { count: 2, name: 'api' },
    ]),
    patches: dice.several(3, () => dice.pick([{ path: 'a.yaml' }, { patch: dice.pick(TEXTS) }])),
    configMapGenerator: [{ name: 'c', literals: [`A=${dice.pick(TEXTS)}`, `B=${dice.pick(TEXTS)}`] }],
  };
  return Object.fromEntries(dice.some(9, Object.entries(fields)));
}

/** The value in a random style, with comments that are all different. */
function written(value: object, dice: Dice) {
  const document = new Document(value, { version: '1.1' });
  const comment = () => dice.maybe(20, () => ` ${dice.unique('note')}.`);
  visit(document, {
    Value(key, node) {
      if (key === 'key') return;
      if (isCollection(node)) node.flow = dice.chance(15);
      if (isScalar(node) && typeof node.value === 'string') {
        node.type = dice.pick(['PLAIN', 'PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_LITERAL']);
      }
      if (typeof key === 'number') Object.assign(node, { commentBefore: comment(), spaceBefore: dice.chance(10) });
      if (isScalar(node)) node.comment = comment();
    },
    Pair: (_, { key }) => void Object.assign(key, { commentBefore: comment(), spaceBefore: dice.chance(10) }),
  });
  const text = document.toString({
    indent: dice.pick([2, 2, 4]),
    indentSeq: dice.chance(50),
    directives: dice.chance(20),
  });
  return (dice.chance(15) ? text.replace(/(?<=\S)\n$/, '') : text).replaceAll('\n', dice.pick(['\n', '\n', '\r\n']));
}

function editLine(dice: Dice): string[] {
  const [key, text] = [dice.word('a b z'), dice.pick(TEXTS)];
  return dice.pick([
    ['set', 'namespace', '--', text],
    ['set', 'image', dice.word('web:2 db:1.10 api=*:x web@sha256:1 new=db')],
    ['set', 'replicas', dice.word('web=5 new=0')],
    ['set', 'label', `${key}:${text}`],
    ['set', 'configmap', 'c', `--from-literal=${dice.word('A B')}=${text}`],
    ['add', 'label', '--force', '--without-selector', `${key}:${text}`],
    ['add', 'annotation', '--force', `${key}:${text}`],
    ['add', 'resource', dice.word('a.yaml b.yaml parts/y')],
    ['add', 'patch', '--patch', text || 'a'],
    ['remove', 'resource', dice.word('a.yaml b.yaml *')],
    ['remove', 'label', '-i', dice.word('a b a,b,c')],
    ['remove', 'patch', '--path', 'a.yaml'],
  ]);
}

const read = (text: string) => parse(text, { version: '1.1' });

/** The `yaml` package prints a few styles wrongly. */
function readsAs(text: string, value: object) {
  const document = parseDocument(text, { version: '1.1' });
  const isRead = document.errors.length === 0 && unlessRefused(() => readForEdit({ name: '', text }));
  return isRead && isDeepStrictEqual(document.toJS(), value) && isDeepStrictEqual(toValue(isRead), value);
}

test('in any style, an edit has the meaning that it has in JSON, and keeps comments and line ends', async () => {
  let edited = 0;
  for (let seed = 0; seed < RUNS; seed++) {
    const dice = new Dice(seed);
    const value = kustomization(dice);
    const [before, line] = [written(value, dice), editLine(dice)];
    const wanted = await applyEdit(JSON.stringify(value), line).then(JSON.parse, () => undefined);
    if (!wanted || !readsAs(before, value)) continue;
    const story = `seed ${seed}: ${JSON.stringify(line)} on\n${before}\n`;
    const after = await applyEdit(before, line).catch((error) => expect.fail(story + error.message));
    expect(read(after), story + after).toEqual(wanted);
    if (before.includes('\r\n')) expect(after, story).not.toMatch(/(?<!\r)\n/);
    const mayDropLines = line[0] === 'remove' || line[1] === 'image' || line.at(-1) === '';
    for (const [comment] of before.matchAll(mayDropLines ? /^# note\d+\./gm : /# note\d+\./g)) {
      expect(after, story).toContain(comment);
    }
    if (after !== before) edited++;
  }
  expect(edited).toBeGreaterThan(RUNS / 2);
}, 120_000);
