import { fromValue, writeJson } from '../../yaml/json.js';
import { readDocuments } from '../../yaml/read.js';
import { itemsOf, listNode, type MapNode, type Node } from '../../yaml/tree.js';
import {
  type AppDiff,
  type Baseline,
  type BuildChange,
  buildChangeOf,
  type DiffReport,
  type FieldDiff,
  type ObjectDiff,
  type Status,
  statusOf,
} from '../model.js';
import { reportNotes, type Totals, totals } from './summary.js';

/** What `kustard diff --format json` prints. It has `applications` with `--apps`, and `kustomizations` without. */
export interface DiffJson {
  readonly from?: string;
  readonly against: Baseline;
  readonly summary: Totals & { readonly unaffected?: number };
  readonly notes: readonly string[];
  readonly kustomizations?: readonly (AppJson & { readonly path: string })[];
  readonly applications?: readonly (AppJson & { readonly name: string })[];
}

export interface AppJson
  extends Pick<AppDiff, 'change' | 'error' | 'errorBefore' | 'skipped' | 'kept'>,
    Partial<Pick<AppDiff, 'warnings' | 'random' | 'ignored'>> {
  readonly status: Status;
  readonly build?: BuildChange;
  readonly objects: readonly ObjectJson[];
}

export interface ObjectJson extends Pick<ObjectDiff, 'apiVersion' | 'kind' | 'name' | 'change' | 'fixes'> {
  readonly namespace?: string;
  readonly pruned?: boolean;
  readonly place?: string;
  readonly object?: unknown;
  readonly fields: readonly FieldJson[];
}

export interface FieldJson extends Pick<FieldDiff, 'path' | 'place' | 'fixes'> {
  readonly before?: unknown;
  readonly after?: unknown;
  readonly reordered?: true;
}

/** Built as a tree, so that large integers stay exact. */
export function asJson(report: DiffReport): string {
  const { against, unaffected, noun } = report;
  const head = {
    from: against.kind === 'revision' ? against.name : undefined,
    against,
    summary: { ...totals(report), unaffected },
    notes: reportNotes(report),
  };
  const apps = listNode(report.apps.map((app) => appNode(app, report)));
  return `${writeJson(record(head, { [noun === 'Application' ? 'applications' : 'kustomizations']: apps }), { indent: '  ' })}\n`;
}

function appNode(app: AppDiff, { against, noun }: DiffReport): Node {
  const { name, change, error, errorBefore, skipped, kept, warnings, random, ignored } = app;
  const head = {
    [noun === 'Application' ? 'name' : 'path']: name,
    status: statusOf(app, against),
    change,
    build: buildChangeOf(app),
  };
  const nonEmpty = <T>(list: readonly T[]): readonly T[] | undefined => (list.length ? list : undefined);
  const rest = {
    error,
    errorBefore,
    skipped,
    kept,
    warnings: nonEmpty(warnings),
    random: nonEmpty(random),
    ignored: ignored || undefined,
  };
  return record({ ...head, ...rest }, { objects: listNode(app.objects.map(objectNode)) });
}

function objectNode({ apiVersion, kind, namespace, name, change, pruned, fixes, fields, whole }: ObjectDiff): Node {
  const changes = fields.map(({ path, place, fixes, reordered, before, after }) =>
    record({ path, place, fixes, reordered: reordered || undefined }, { before: treeOf(before), after: treeOf(after) }),
  );
  const identity = { apiVersion, kind, namespace: namespace || undefined, name };
  const head = { ...identity, change, pruned: change === 'removed' ? pruned : undefined, place: whole?.place, fixes };
  return record(head, { fields: listNode(changes), object: treeOf(whole?.json) });
}

function record(plain: object, nodes: Record<string, Node | undefined>): MapNode {
  return Object.entries(nodes).reduce(
    (map, [key, node]) => (node ? map.set(key, node) : map),
    fromValue(plain) as MapNode,
  );
}

/** In a list, because a document that is null counts as empty. */
function treeOf(json: string | undefined): Node | undefined {
  return json === undefined
    ? undefined
    : itemsOf(readDocuments({ name: '', text: `[${json}]` }, { maxNesting: Infinity })[0])[0];
}
