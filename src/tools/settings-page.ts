/** Prints docs/settings.md from the tables: `npx tsx src/tools/settings-page.ts > docs/settings.md`. */

import { KUSTOMIZE_OPTIONS } from '../argocd/source/options.js';
import { showDefault } from '../settings/show.js';
import {
  ACCESS_SETTINGS,
  APP_SETTINGS,
  LIMITS,
  type SettingDefinition,
  SIDECAR_SETTINGS,
  variableName,
} from '../settings/table.js';

const code = (text: string): string => text && `\`${text}\``;

/** Markdown would take a `$` for the start of a formula, and a `*` for emphasis. */
const prose = (help: string): string => help.replace(/[^\s,]*[$*][^\s,]*(?<!\.)|\[old=\]\S+/g, code);

function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function values(setting: SettingDefinition): string {
  const fallback = showDefault(setting);
  const others = setting.type === 'choice' ? setting.choices : setting.type === 'switch' ? ['false', 'true'] : [];
  const shown = [fallback, ...others.filter((other) => other !== fallback)].map(code).join(', ');
  return setting.type === 'seconds' ? `${shown} seconds` : shown;
}

function settings(definitions: Readonly<Record<string, SettingDefinition>>): string {
  return table(
    ['Name', 'Variable', 'Values, default first', 'Meaning'],
    Object.entries(definitions).map(([name, setting]) => [
      code(name),
      code(variableName(name)),
      values(setting),
      prose(setting.help),
    ]),
  );
}

const FORMS = { text: '`string`', switch: '`string`: `"true"` or `"false"`', array: '`array`', map: '`map`' };

const options = table(
  ['Parameter', 'Form', 'Effect'],
  Object.entries(KUSTOMIZE_OPTIONS).map(([name, option]) => [code(name), FORMS[option.type], prose(option.help)]),
);

process.stdout.write(`# Settings and parameters

<!-- Generated: npx tsx src/tools/settings-page.ts > docs/settings.md -->

Each setting has one name. Weakest first, it can be given as:

1. the variable \`KUSTARD_<NAME>\`, in a dotenv file named by \`--env-file\` or, stronger, in the environment;
2. the annotation \`kustard/<name>\` in a kustomization's \`metadata.annotations\`. It holds for that kustomization and what
   it includes, unless those set their own. kustomize ignores it;
3. the flag \`--<name>\`;
4. the Application's plugin parameter \`<name>\`.

A switch is on when its flag is given bare, and off with \`--<name>=false\`. A list is comma-separated, and its flag may be
repeated. A size takes \`Ki\`, \`Mi\` or \`Gi\`. An empty variable or parameter counts as unset. An unknown annotation or
parameter is an error, and a variable that nearly spells a setting gets a warning.

## For an application

${settings(APP_SETTINGS)}

## Kustomize options as parameters

An Application cannot have both \`plugin:\` and \`kustomize:\`, so the options of \`spec.source.kustomize\` are plugin
parameters under the same names. As in Argo CD, they edit the app's own kustomization before it is built.

\`\`\`yaml
plugin:
  name: kustard
  parameters:
    - name: strict
      string: "true"
    - name: images
      array: ["registry.example/shop/web:$ARGOCD_APP_REVISION_SHORT"]
    - name: replicas
      map: { worker: "2" }
    - name: patches
      array:
        - |
          target: { kind: Service, name: web }
          patch: |
            - { op: add, path: /spec/type, value: NodePort }
\`\`\`

${options}

- A \`map\` may also be given as an \`array\` of \`name=value\`, and an \`array\` of one item as a \`string\`. A setting that is a
  list, such as \`repair\`, takes an \`array\` or a comma-separated \`string\`.
- A label or annotation that the kustomization already sets to another value is an error unless forced. Unlike in Argo
  CD, the same value is not, because the UI sends back the values that it shows.
- \`kubeVersion\` is cut down to its numbers, as in Argo CD: \`v1.33.2-eks-1\` is \`1.33.2\`. \`validate\` checks against it too.
- \`version\` does not apply, as kustard runs no kustomize program.

## For the operator

Only a variable or a flag sets these. An annotation or parameter of the same name is an error.

### Access

${settings(ACCESS_SETTINGS)}

### Limits

${settings(LIMITS)}

### The sidecar

${settings(SIDECAR_SETTINGS)}
`);
