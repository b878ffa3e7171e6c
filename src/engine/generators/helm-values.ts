import { posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import type { Place } from '../../diagnostics/place.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import type { Warning } from '../../diagnostics/warning.js';
import { repeatRule } from '../../quirks/repeated-keys.js';
import { asYaml11, datesAsText, datesAsTimestamps } from '../../quirks/retype.js';
import { withoutQuotes } from '../../quirks/typing.js';
import { strategicMerge } from '../../resource/merge/strategic-merge.js';
import { readDocuments } from '../../yaml/read.js';
import { type MapNode, mapNode, type Scalar } from '../../yaml/tree.js';
import { writeDocuments } from '../../yaml/write.js';
import type { TreeFolder } from '../interfaces/host.js';
import { Folder, isWithin } from '../load/folder.js';
import { OpenFile, readOptions } from '../load/read-file.js';
import type { Scope } from '../scope/scope.js';
import { mayHoldClearText } from '../sops/clear-text.js';
import type { ChartFields } from './helm-entries.js';

const MERGE_MODES = ['override', 'merge', 'replace'];

export interface FoundChart extends TreeFolder {
  /** Its path from the kustomization. kustomize would have put a pulled chart there. */
  readonly localPath: string;
  readonly pulled: boolean;
}

/** The values files that helm gets, weakest first. */
export async function valuesFiles(scope: Scope, fields: ChartFields, chart: FoundChart): Promise<OpenFile[]> {
  const files = [await mainValues(scope, fields, chart)];
  for (const entry of fields.scalars('additionalValuesFiles')) {
    files.push(await openValues(scope, chart, entry.text, entry));
  }
  return files;
}

function openValues(scope: Scope, chart: FoundChart, path: string, entry: Scalar): Promise<OpenFile> {
  const inPulledChart = chart.pulled && isWithin(posix.normalize(path), chart.localPath);
  if (!inPulledChart) return scope.open(entry, path);
  const inside = posix.normalize(path).slice(chart.localPath.length + 1);
  return scope.open(entry, inside, new Folder(chart.files, chart.path, true));
}

async function mainValues(scope: Scope, fields: ChartFields, chart: FoundChart): Promise<OpenFile> {
  const mode = fields.text('valuesMerge') || 'override';
  if (!MERGE_MODES.includes(mode)) {
    const reason = 'valuesMerge must be override, merge or replace';
    throw new KustardError(reason, fields.place('valuesMerge'), didYouMean(mode, MERGE_MODES));
  }
  const inline = asYaml11(fields.get('valuesInline') ?? mapNode());
  if (inline.kind !== 'map') throw new KustardError('valuesInline must be a map', inline);
  const asFile = (values: MapNode[], secret = false): OpenFile => {
    const isSecret = secret || mayHoldClearText(scope.build, inline);
    return new OpenFile(scope.build, 'valuesInline', () => Buffer.from(writeDocuments(values)), isSecret);
  };
  if (inline.keys.length > 0 && mode === 'replace') return asFile([inline]);

  const named = fields.scalar('valuesFile');
  const hasFile = named.text || chart.files.find(posix.join(chart.path, 'values.yaml')).kind !== 'missing';
  const file = hasFile
    ? await openValues(scope, chart, named.text || `${chart.localPath}/values.yaml`, named)
    : undefined;
  if (inline.keys.length === 0) return file ?? asFile([]);
  const written = file ? readValues(scope, file) : mapNode();
  const merged = mode === 'override' ? mergeValues(scope, written, inline) : mergeValues(scope, inline, written);
  return asFile([merged], file?.secret);
}

function readValues(scope: Scope, file: OpenFile): MapNode {
  let alias: Place | undefined;
  const repeats: Warning[] = [];
  const [values = mapNode(), second] = readDocuments(file.source(), {
    ...readOptions(scope.build),
    onRepeat: repeatRule('chart', repeats),
    // kustomize does not look into lists. That of a merge key is none to it.
    onAlias: (place, path) => {
      if (path.every((key, depth) => key !== undefined || path[depth - 1] === '<<')) alias ??= place;
    },
  });
  for (const repeat of repeats) scope.build.warn(repeat);
  if (values.kind !== 'map') throw new KustardError('a values file must hold a map', values);
  if (second) {
    const reason =
      'kustomize merges valuesInline with the first document of a values file, and ignores this second one';
    scope.skipOrRefuse(new KustardError(reason, second));
  }
  if (alias) {
    const message = 'kustomize drops the aliases of a values file when it merges valuesInline; kustard keeps them';
    scope.build.warn({ code: 'kept', message, place: alias });
  }
  return scope.settings.compat ? datesAsTimestamps(values) : datesAsText(values);
}

/** kustomize merges values as it does a patch, except that quotes never pass to the value that wins. */
function mergeValues(scope: Scope, weaker: MapNode, stronger: MapNode): MapNode {
  const { build } = scope;
  const merged = strategicMerge(withoutQuotes(weaker), withoutQuotes(stronger), {
    shapeOf: (type) => build.catalog.mergeShape(type, {}),
    update: (old, change) => change(old),
    warn: (warning) => build.warn(warning),
    repairs: (name) => scope.repairs(name),
  });
  return merged ?? mapNode();
}
