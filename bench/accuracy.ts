/** Holds `kustard check` against a real kube-apiserver, on the objects of a suite and on seeded faults in them. */
import { spawnSync } from 'node:child_process';
import { Command } from 'commander';
import { Crds } from '../src/check/custom/crds.js';
import { describeFinding } from '../src/check/findings/finding.js';
import { severityOf } from '../src/check/findings/rules.js';
import { checkObject, openObject } from '../src/check/object.js';
import { KustardError } from '../src/diagnostics/error.js';
import { checkObject as refuseNameless } from '../src/engine/load/objects.js';
import { parseKubeVersion } from '../src/kubernetes/api/versions.js';
import { fromValue } from '../src/yaml/json.js';
import { type Faulty, seeded, withFault } from './accuracy/faults.js';
import { refusedByKubeconform } from './accuracy/kubeconform.js';
import { Oracle } from './accuracy/oracle.js';
import { readSuite } from './accuracy/suite.js';

const command = new Command('npx tsx bench/accuracy.ts')
  .argument('<suite>', 'A folder with a cases.jsonl.')
  .option('--server <program>', 'The kube-apiserver. etcd must be on the PATH.', 'kube-apiserver')
  .requiredOption('--answers <file>', "Where this server's answers for this suite are kept.")
  .option('--seed <n>', 'The seed of the faults.', Number, 1)
  .option('--faults <n>', 'How many faults the server must refuse.', Number, 2000)
  .option('--kubeconform <openapi>', 'Measure kubeconform too, with this file of src/tools/api-schemas/download.ts.')
  .option('--details', 'List each disagreement.')
  .parse();
const { server, answers, seed, faults, kubeconform, details } = command.opts();

const minor = parseKubeVersion(spawnSync(server, ['--version'], { encoding: 'utf8' }).stdout?.split(' ')[1]);
const suite = await readSuite(command.args[0]);
// A cluster holds one definition of a kind, so both sides get the first.
const installed = [...new Map(suite.crds.toReversed().map((json) => [JSON.parse(json).metadata.name, json])).values()];
const crds = [new Crds(installed.map((json) => fromValue(JSON.parse(json))))];
const oracle = new Oracle(server, installed, answers);

function errorsOf(json: string): string[] {
  try {
    const object = openObject(refuseNameless(fromValue(JSON.parse(json))), minor);
    checkObject(object, crds);
    return object.subject.findings.filter(({ rule }) => severityOf(rule) === 'error').map(describeFinding);
  } catch (error) {
    if (error instanceof KustardError) return [error.reason];
    throw error;
  }
}

async function judge(one: Faulty) {
  const [{ verdict, message }, errors] = [await oracle.ask(one.json), errorsOf(one.json)];
  const where = `${JSON.parse(one.json).kind} ${one.fault} ${one.path}`;
  if (details && verdict === 'accepted' && errors.length > 0) console.log(`WRONG ${where}: ${errors[0]}`);
  if (details && verdict !== 'accepted' && errors.length === 0 && (one.fault || verdict === 'refused'))
    console.log(`MISSED ${where}: ${message}`);
  return { ...one, verdict, hasError: errors.length > 0 };
}

function tell(title: string, cases: readonly { json: string; hasError: boolean }[]): void {
  const share = (count: number) => `${count} (${((100 * count) / (cases.length || 1)).toFixed(1)}%)`;
  const peer = kubeconform
    ? `, kubeconform in ${share(
        refusedByKubeconform(
          cases.map(({ json }) => json),
          kubeconform,
          installed,
        ),
      )}`
    : '';
  console.log(
    `${title}: ${cases.length}. check finds an error in ${share(cases.filter(({ hasError }) => hasError).length)}${peer}.`,
  );
}

try {
  const plain = [];
  for (const json of suite.objects) plain.push(await judge({ json, fault: '', path: '' }));
  const sound = plain.filter(({ verdict }) => verdict === 'accepted');
  const random = seeded(seed);
  const faulty = new Map<string, Awaited<ReturnType<typeof judge>>>();
  for (let refused = 0; refused < faults; ) {
    const one = withFault(sound[random(sound.length)].json, random);
    if (!one || faulty.has(one.json)) continue;
    const judged = await judge(one);
    faulty.set(one.json, judged);
    if (judged.verdict !== 'accepted') refused++;
  }
  console.log(
    `Kubernetes 1.${minor}, ${suite.kustomizations} kustomizations, ${suite.total} objects, ${plain.length} different ones.`,
  );
  tell('Objects that the server accepts', sound);
  tell(
    'Objects that it refuses',
    plain.filter(({ verdict }) => verdict === 'refused'),
  );
  tell(
    'Objects whose kind it lacks',
    plain.filter(({ verdict }) => verdict === 'unknown'),
  );
  tell(
    'Faults that it refuses',
    [...faulty.values()].filter(({ verdict }) => verdict !== 'accepted'),
  );
  tell(
    'Changes that it accepts',
    [...faulty.values()].filter(({ verdict }) => verdict === 'accepted'),
  );
} finally {
  await oracle.close();
}
