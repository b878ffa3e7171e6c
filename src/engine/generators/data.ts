import { KustardError } from '../../diagnostics/error.js';
import type { Place, Secrecy } from '../../diagnostics/place.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { generatedText, quotedText } from '../../quirks/typing.js';
import { identityOf } from '../../resource/resource.js';
import { isDataKey } from '../../resource/secrecy.js';
import { mapNode, type Node, type Scalar, scalarNode, stringNode } from '../../yaml/tree.js';
import type { Fields } from '../kustomization/fields.js';
import type { Scope } from '../scope/scope.js';
import { behaviorOf, type Generate } from '../scope/step.js';
import { optsOut, substituteText } from '../scope/substitute.js';
import { type Datum, readData } from './data-sources.js';

export const DATA_FIELDS = ['name', 'namespace', 'behavior', 'literals', 'files', 'envs', 'env', 'options'] as const;
export const SECRET_FIELDS = [...DATA_FIELDS, 'type'] as const;
export const GENERATOR_OPTIONS = ['labels', 'annotations', 'disableNameSuffixHash', 'immutable'] as const;

type Options = Fields<(typeof GENERATOR_OPTIONS)[number]>;
type Entries = [string, Node][];

const BEHAVIORS = ['create', 'merge', 'replace'];
const BASE64_LINE = 70;

/** kustomize breaks long base64 into lines, and the line ends go into the name's hash. */
function base64(bytes: Uint8Array, place: Place): Scalar {
  const text = Buffer.from(bytes).toString('base64');
  if (text.length < BASE64_LINE) return stringNode(text, place);
  return stringNode(text.replace(new RegExp(`.{1,${BASE64_LINE}}`, 'g'), '$&\n'), place, 'literal');
}

function encoded(datum: Datum): Scalar {
  return datum.kind === 'bytes' ? base64(datum.bytes, datum.place) : base64(Buffer.from(datum.text), datum);
}

/** A line of an env file that lacks its `=`, or that continues a value, is all key. */
function secrecyOf(key: string, datum: Datum): Secrecy {
  return isDataKey(key) && (datum.kind === 'bytes' || /[^=]/.test(datum.text)) ? 'value' : 'entry';
}

function mapEntry(key: string, entries: Entries, place: Place): Entries {
  return entries.length > 0 ? [[key, mapNode(entries, place)]] : [];
}

function dataEntries(kind: string, data: [string, Datum][], place: Place): Entries {
  if (kind === 'Secret')
    return [
      [
        'data',
        mapNode(
          data.map(([key, datum]) => [key, encoded(datum).with({ secret: secrecyOf(key, datum) })]),
          place,
        ),
      ],
    ];
  const texts: Entries = data.flatMap(
    ([key, datum]): Entries => (datum.kind === 'bytes' ? [] : [[key, generatedText(datum)]]),
  );
  const binary: Entries = data
    .filter(([, datum]) => datum.kind === 'bytes')
    .map(([key, datum]) => [key, encoded(datum)]);
  return [...mapEntry('data', texts, place), ...mapEntry('binaryData', binary, place)];
}

/**
 * A `configMapGenerator` or `secretGenerator` entry. `shared` is `generatorOptions`, and `metadata` that of a plugin's
 * configuration, which stands in for a missing name or namespace.
 */
export function dataGenerator(
  scope: Scope,
  kind: 'ConfigMap' | 'Secret',
  fields: Fields<(typeof SECRET_FIELDS)[number]>,
  shared?: Options,
  metadata?: Fields<'name' | 'namespace'>,
): Generate {
  const place = fields.node;
  const named = (field: 'name' | 'namespace'): Scalar =>
    (fields.text(field) || !metadata ? fields : metadata).scalar(field);
  const [name, namespace, behavior] = [named('name'), named('namespace'), fields.scalar('behavior')];
  if (!name.text) throw new KustardError(`the generated ${kind} has no name`, place);
  if (behavior.text && !BEHAVIORS.includes(behavior.text)) {
    const reason = 'behavior is not create, merge or replace, and counts as create';
    scope.warnOf(new KustardError(reason, behavior, didYouMean(behavior.text, BEHAVIORS)));
  }
  const options = [...(shared ? [shared] : []), fields.child('options', GENERATOR_OPTIONS)];
  const flag = (option: 'immutable' | 'disableNameSuffixHash'): boolean =>
    options.filter((given) => given.flag(option)).length > 0;
  const pairs = (field: 'labels' | 'annotations'): Entries => {
    const merged = new Map(options.flatMap((given) => given.pairs(field)));
    return mapEntry(
      field,
      Array.from(merged, ([key, value]) => [key, quotedText(value)]),
      place,
    );
  };
  const head: Entries = [
    ['apiVersion', stringNode('v1', place)],
    ['kind', stringNode(kind, place)],
    [
      'metadata',
      mapNode(
        [
          ['name', name],
          ...(namespace.text ? [['namespace', namespace] as const] : []),
          ...pairs('labels'),
          ...pairs('annotations'),
        ],
        place,
      ),
    ],
  ];
  if (kind === 'Secret') head.push(['type', fields.text('type') ? fields.scalar('type') : stringNode('Opaque', place)]);
  if (flag('immutable')) head.push(['immutable', scalarNode({ text: 'true', type: 'bool', place })]);

  return async (set) => {
    let data = [...(await readData(scope, fields))];
    if (scope.settings.substitute) {
      const own = mapNode(head, place);
      const earlier = behaviorOf(behavior.text) === 'create' ? [] : set.knownAs(identityOf(own, scope.build.catalog));
      const fill = (datum: Datum): Datum =>
        datum.kind === 'bytes'
          ? datum
          : substituteText(scope.build, datum, kind === 'Secret' || datum.source?.secret === true);
      if (!optsOut(own) && !earlier.some(({ doc }) => optsOut(doc)))
        data = data.map(([key, datum]) => [key, fill(datum)]);
    }
    const doc = mapNode([...head, ...dataEntries(kind, data, place)], place);
    return [
      {
        doc,
        behavior: behaviorOf(behavior.text),
        wantsHash: !flag('disableNameSuffixHash'),
        tracked: true,
        hasDefaultType: !fields.text('type'),
      },
    ];
  };
}
