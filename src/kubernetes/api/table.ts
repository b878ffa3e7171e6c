import { createRequire } from 'node:module';

/** The minor versions of Kubernetes 1 that have something. An open end reaches past the versions of the table. */
export interface Lifetime {
  readonly since?: number;
  readonly until?: number;
}

export interface ApiField extends Lifetime {
  /**
   * The name of a definition, or `string`, `bytes`, `time`, `boolean`, `int32`, `int64`, `double`, `int-or-string`,
   * `quantity` or `any`. `[]` before a type makes a list of it, and `{}` a map.
   */
  readonly type: string;
  readonly required?: boolean;
  readonly enum?: readonly string[];
}

export interface ApiKind extends Lifetime {
  readonly type: string;
  readonly clusterScoped?: boolean;
}

export interface ApiTable {
  readonly source: string;
  readonly oldest: number;
  readonly newest: number;
  /** By apiVersion and kind, as in `apps/v1 Deployment`. */
  readonly kinds: Readonly<Record<string, ApiKind>>;
  /** A field that has nothing but a type is written as that type. */
  readonly definitions: Readonly<Record<string, Readonly<Record<string, ApiField | string>>>>;
}

export const OBJECT_META = 'meta.v1.ObjectMeta';

let table: ApiTable | undefined;

/** The file lies beside the bundle, not in it, so that only a run that needs it pays for it. */
export function apiTable(): ApiTable {
  table ??= createRequire(import.meta.url)('./api.generated.json') as ApiTable;
  return table;
}

export function apiKind(apiVersion: string, kind: string): ApiKind | undefined {
  return apiTable().kinds[`${apiVersion} ${kind}`];
}

export function apiField(definition: string, name: string): ApiField | undefined {
  const fields = apiTable().definitions[definition];
  const field = fields && Object.hasOwn(fields, name) ? fields[name] : undefined;
  return typeof field === 'string' ? { type: field } : field;
}
