import { switchAt, textAt, textsAt } from '../../../argocd/source/values.js';
import { normalizeKubeVersion } from '../../../argocd/variables.js';
import { KustardError } from '../../../diagnostics/error.js';
import type { Place } from '../../../diagnostics/place.js';
import type { Helm, Host, TreeFolder } from '../../../engine/interfaces/host.js';
import { markContaining, withSecretsAndAliasesMarked } from '../../../resource/secrecy.js';
import { decodeText } from '../../../yaml/decode.js';
import { nodeAt, textOf } from '../../../yaml/tree.js';
import { OutOfReach } from '../../application.js';
import { readYaml, unpacked } from '../../read-yaml.js';
import { telltaleSecrets } from '../../secrets.js';
import type { Output, SourceCall } from '../source.js';
import { withDependencies } from './dependencies.js';
import { assignments, type ValuesFile, valuesFiles } from './values.js';

/** A chart in the source's folder. */
export async function renderChart(call: SourceCall): Promise<Output> {
  const { source, env, files, path, operator } = call;
  const helm = helmOf(call.host, source.node);
  const options = source.helm;
  const chart: TreeFolder = { files, path };
  const values = await valuesFiles(call, chart);
  const releaseName = textAt(options, 'releaseName') || (env.get('ARGOCD_APP_NAME') ?? '');
  const release = {
    chart: await withDependencies(chart, helm, operator),
    values: values.map(({ bytes }) => bytes),
    assignments: await assignments(call, chart),
    releaseName,
    nameTemplate: '',
    namespace: textAt(options, 'namespace') || (env.get('ARGOCD_APP_NAMESPACE') ?? ''),
    kubeVersion: normalizeKubeVersion(textAt(options, 'kubeVersion'), options),
    apiVersions: textsAt(options, 'apiVersions').map(textOf),
    includeCRDs: !switchAt(options, 'skipCrds'),
    skipHooks: false,
    skipTests: switchAt(options, 'skipTests'),
    skipSchemaValidation: switchAt(options, 'skipSchemaValidation'),
    debug: false,
  };
  const output = await helm.template(release, source.node).catch((error) => {
    throw error instanceof KustardError ? withValuesNamed(error, values) : error;
  });
  const name = `(helm template ${releaseName})`;
  const documents = readYaml({ name, text: decodeText(output, name) });
  const stray = documents.find((document) => !textOf(nodeAt(document, 'kind')));
  if (stray) throw new KustardError('the chart gives a document that is no Kubernetes object', stray);
  const docs = unpacked(documents).map(withSecretsAndAliasesMarked);
  const secrets = telltaleSecrets(docs);
  const cause = { step: 'generator', place: source.node } as const;
  const objects = docs
    .map((doc) => markContaining(doc, secrets))
    .map((doc) => ({ doc, history: call.trace ? [{ cause, doc }] : undefined }));
  return { objects, warnings: [] };
}

export function helmOf(host: Host | undefined, place: Place): Helm {
  if (!host?.helm) throw new OutOfReach('this source is a Helm chart, and this build cannot run helm', place);
  return host.helm;
}

/** Helm knows the values only by the numbers of their copies. */
function withValuesNamed(error: KustardError, values: readonly ValuesFile[]): KustardError {
  const reason = error.reason.replace(/\bvalues-(\d+)\.yaml/g, (copy, number) => values[number - 1]?.name ?? copy);
  return reason === error.reason ? error : new KustardError(reason, error.place);
}
