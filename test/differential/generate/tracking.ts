import { yaml } from '../tree.js';
import { addFile, type Layer } from './layer.js';

/**
 * Adds a generated object, and a Probe that replacements write its name into. Both carry one mark, so that the
 * check needs nothing but the output. No other entry aims at them, though wide selectors may reach them.
 */
export function addProbe(layer: Layer, fields): void {
  const { dice } = layer;
  const name = dice.unique('tracked');
  const kind = dice.word('ConfigMap Secret');
  const spec = { whole: 'x', part: 'a/x/b', json: '{"a": "x"}', second: 'x' };
  const probe = { apiVersion: 'example.com/v1', kind: 'Probe', metadata: { name }, mark: name, spec };
  const select = { kind: 'Probe', name };
  const append = (field, ...entries) => {
    fields[field] = [...(fields[field] ?? []), ...entries];
  };
  append('resources', addFile(layer, yaml(probe)));
  append(kind === 'Secret' ? 'secretGenerator' : 'configMapGenerator', { name, literals: [`${name}=a`] });
  append(
    'replacements',
    {
      source: { kind, name },
      targets: [
        { select, fieldPaths: ['spec.whole', 'spec.json.a'] },
        { select, fieldPaths: ['spec.part'], options: { delimiter: '/', index: 1 } },
      ],
    },
    { source: { ...select, fieldPath: 'spec.whole' }, targets: [{ select, fieldPaths: ['spec.second'] }] },
  );
}

/** Says which probe, if any, does not hold the final name of its object. */
export function staleProbe(objects): string | undefined {
  const probes = objects.filter(({ kind }) => kind === 'Probe');
  for (const mark of new Set<string>(probes.map((probe) => probe.mark))) {
    const names = objects.filter(({ data }) => data?.[mark]).map(({ metadata }) => metadata.name);
    const held = probes
      .filter((probe) => probe.mark === mark)
      .flatMap(({ spec }) => [spec.whole, spec.part.slice(2, -2), JSON.parse(spec.json).a, spec.second]);
    const wanted = names.flatMap((name) => Array(4).fill(name));
    if (held.length === wanted.length && held.sort().join() !== wanted.sort().join()) return `${held} for ${names}`;
  }
  return undefined;
}
