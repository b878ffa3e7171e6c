/** Decrypted Helm values on their way to helm, and what helm makes of them. */
import { KustardError } from '../../diagnostics/error.js';
import { asYaml11, datesAsText } from '../../quirks/retype.js';
import { type MapNode, mapNode, type Node } from '../../yaml/tree.js';
import { writeDocuments } from '../../yaml/write.js';
import type { Release } from '../interfaces/host.js';
import type { BuildContext } from '../load/context.js';
import { OpenFile } from '../load/read-file.js';
import { ClearFile } from './clear-text.js';

function holdClearText({ request }: BuildContext, files: readonly OpenFile[]): boolean {
  return request.encryptedFiles === 'decrypt' && files.some(({ secret }) => secret);
}

/** helm reads one file from its standard input and any other from the disk, so with clear text all become one. */
export function valuesForHelm(
  build: BuildContext,
  files: readonly OpenFile[],
): Pick<Release, 'values' | 'secretValues'> {
  if (!holdClearText(build, files)) return { values: files.map((file) => file.bytes()) };
  const merged = files.flatMap((file) => file.documents('chart').map(asValues)).reduce(overlaid, mapNode());
  return { values: [Buffer.from(writeDocuments([merged]))], secretValues: true };
}

function asValues(document: Node): MapNode {
  const values = asYaml11(datesAsText(document));
  if (values.kind !== 'map') throw new KustardError('a values file must hold a map', values);
  return values;
}

/** As helm joins values files: maps merge, and all else is replaced. A null stays, to remove the chart's default. */
function overlaid(weaker: MapNode, stronger: MapNode): MapNode {
  return weaker.merge(stronger, (old, value) =>
    old.kind === 'map' && value.kind === 'map' ? overlaid(old, value) : value,
  );
}

/** A template can put a value anywhere, in any form, so all that is made from clear text is secret. */
export function helmOutput(
  build: BuildContext,
  name: string,
  bytes: Uint8Array,
  values: readonly OpenFile[],
): OpenFile {
  return holdClearText(build, values) ? new ClearFile(build, name, bytes) : new OpenFile(build, name, () => bytes);
}
