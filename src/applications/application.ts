import { KustardError } from '../diagnostics/error.js';
import type { Place } from '../diagnostics/place.js';
import { metadataText } from '../resource/metadata.js';
import { itemsOf, type MapNode, type Node, nodeAt, textOf } from '../yaml/tree.js';

export interface Application {
  readonly name: string;
  /** Of the Application object itself. Empty if it names none. */
  readonly namespace: string;
  /** The name, or `namespace/name` where several Applications have that name. */
  readonly id: string;
  readonly doc: MapNode;
  /** Where it is written, or the template that generated it. */
  readonly place: Place;
  /** `spec.sources`, or the one of `spec.source`. */
  readonly sources: readonly MapNode[];
  /** The name of the ApplicationSet that generated it. */
  readonly set?: string | undefined;
  /** The app of apps among whose objects it, or its set, was found. */
  readonly parent?: Application | undefined;
}

/** A definition from which no Application, or not every one, could be had. */
export interface Skipped {
  /** Such as `ApplicationSet web`, or a path. */
  readonly subject: string;
  /** The set or the Application as it is written, or the path of the file or folder that could not be read. */
  readonly definition: MapNode | string;
  /** The reason and the place. */
  readonly error: KustardError;
  /** Argo CD would refuse it too. Otherwise it only cannot be done offline. */
  readonly broken: boolean;
  /** It is a kustomization that a search met, and nothing shows that it defines Applications. */
  readonly isUnlikely?: boolean | undefined;
  /** The Application, if all that is wrong is that another has its name. */
  readonly namesake?: Application | undefined;
}

/** The input may well be right, but what it needs is not at hand. */
export class OutOfReach extends KustardError {}

/** What the engine, git and helm say when it is this machine or this command's flags that lack something. */
const LACKS = [
  /remote sources are off|is not among the allowed remotes|Helm, which is not enabled|is not on PATH|is Jsonnet/,
  /not resolve (host|proxy)|no such host|server misbehaving|network is unreachable|ENOTFOUND|EAI_AGAIN|ENETUNREACH/i,
];

export function isOutOfReach(error: KustardError): boolean {
  return error instanceof OutOfReach || LACKS.some((pattern) => pattern.test(error.reason));
}

/** The entry for a refusal. Any other error is kustard's own, and goes on. */
export function skippedFor(subject: string, definition: Skipped['definition'], error: unknown): Skipped {
  if (!(error instanceof KustardError)) throw error;
  return { subject, definition, error, broken: !isOutOfReach(error) };
}

export function argoKind(doc: Node): 'Application' | 'ApplicationSet' | undefined {
  const kind = textOf(nodeAt(doc, 'kind'));
  if (!textOf(nodeAt(doc, 'apiVersion')).startsWith('argoproj.io/')) return undefined;
  return kind === 'Application' || kind === 'ApplicationSet' ? kind : undefined;
}

export function readApplication(doc: MapNode, origin: Pick<Application, 'set' | 'parent'>): Application {
  const name = metadataText(doc, 'name');
  if (!name) throw new KustardError('the Application has no metadata.name', doc);
  const namespace = metadataText(doc, 'namespace');
  return { name, namespace, id: name, doc, place: doc, sources: sourcesOf(doc.get('spec')), ...origin };
}

/** The Source Hydrator renders `drySource`, and syncs what it committed. */
function sourcesOf(spec: Node | undefined): MapNode[] {
  const several = itemsOf(nodeAt(spec, 'sources'));
  const one = nodeAt(spec, 'sourceHydrator', 'drySource') ?? nodeAt(spec, 'source');
  return (several.length > 0 ? several : [one]).filter((source) => source?.kind === 'map');
}

export function specText(app: Application, ...keys: string[]): string {
  return textOf(nodeAt(app.doc, 'spec', ...keys));
}
