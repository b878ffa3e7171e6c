import { generate, type PluginCall } from '../../src/argocd/plugin.js';
import { defaultsOf, OPERATOR_SETTINGS } from '../../src/settings/table.js';
import { memoryTree } from '../../src/sources/trees/memory.js';
import { writeDocuments } from '../../src/yaml/write.js';
import { objectsIn } from '../support/cli.js';
import type { Files } from '../support/host.js';

type Parameters = Record<string, string | string[] | Record<string, string>>;

export function parameterVariable(parameters: Parameters) {
  const entries = Object.entries(parameters).map(([name, value]) => {
    const form = typeof value === 'string' ? 'string' : Array.isArray(value) ? 'array' : 'map';
    return { name, [form]: value };
  });
  return { ARGOCD_APP_PARAMETERS: JSON.stringify(entries) };
}

/** A call about the folder `app`. */
export function callFor(files: Files, env: Record<string, string> = {}, more: Partial<PluginCall> = {}): PluginCall {
  const operator = defaultsOf(OPERATOR_SETTINGS);
  return { files: memoryTree(files), path: 'app', env: new Map(Object.entries(env)), operator, defaults: {}, ...more };
}

export async function render(call: PluginCall) {
  const { objects } = await generate(call);
  return objectsIn(writeDocuments(objects.map(({ doc }) => doc)));
}
