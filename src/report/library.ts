import { type AppSettings, type OperatorSettings, operatorSettings } from '../settings/table.js';
import { diffReport } from './diff.js';
import { asJson, type DiffJson } from './formats/json.js';
import { asMarkdown, type MarkdownOptions } from './formats/markdown/markdown.js';
import { asText } from './formats/text.js';
import { exitStatusOf } from './model.js';
import type { DiffScope } from './request.js';

export interface DiffOptions extends DiffScope {
  /** These override the kustomizations' annotations. */
  readonly settings?: Partial<AppSettings> | undefined;
  readonly operator?: Partial<OperatorSettings> | undefined;
  /** The environment for git, helm and kustomize. */
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly signal?: AbortSignal | undefined;
  /** Gets one line about the work under way. */
  readonly onProgress?: ((text: string) => void) | undefined;
}

/** One comparison, in each of the forms that `kustard diff` prints. */
export interface DiffResult {
  /** 0 if nothing differs, 1 if something does, and 2 if an app fails. */
  readonly exitCode: 0 | 1 | 2;
  /** As `JSON.parse` would give it, so integers beyond 2^53 are rounded. */
  json(): DiffJson;
  markdown(options?: MarkdownOptions): string;
  text(): string;
}

/** What `kustard diff` does. It decrypts nothing, and rejects with a KustardError if it cannot start. */
export async function diff({ env, operator, signal, onProgress, ...scope }: DiffOptions): Promise<DiffResult> {
  const hostOptions = { operator: operatorSettings(operator), processEnv: { ...env }, signal, onProgress };
  const report = await diffReport({ ...scope, env: new Map(), hostOptions });
  return {
    exitCode: exitStatusOf(report),
    json: () => JSON.parse(asJson(report)),
    markdown: (options) => asMarkdown(report, options),
    text: () => asText(report, false),
  };
}
