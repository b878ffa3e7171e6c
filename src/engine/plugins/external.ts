/** Generators and transformers that are programs: KRM exec functions, and kustomize's older exec plugins. */

import { KustardError, unlessRefused } from '../../diagnostics/error.js';
import { identityKey } from '../../kubernetes/identity.js';
import { throughJson } from '../../quirks/retype.js';
import { pairValue, withStringPairs } from '../../resource/metadata.js';
import { identityOf, type Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import { markContaining, secretValues } from '../../resource/secrecy.js';
import { type MapNode, nodeAt, textOf } from '../../yaml/tree.js';
import { mapWritten } from '../../yaml/walk.js';
import type { Scope } from '../scope/scope.js';
import { behaviorOf, type Generate, type Generated, type Transform } from '../scope/step.js';
import { isKsops, ksopsObjects } from '../sops/ksops.js';
import { type Program, programOf } from './program.js';
import { reconcile } from './reconcile.js';
import { sentIndex, withoutAnnotations, withoutMarks } from './wire.js';

const NEEDS_HASH = 'kustomize.config.k8s.io/needs-hash';
const BEHAVIOR = 'kustomize.config.k8s.io/behavior';
/** Shorter values turn up inside other text by chance. */
const SHORTEST_SECRET = 4;

export function externalGenerator(scope: Scope, config: Resource): Generate {
  if (scope.settings.sops === 'off' || !isKsops(config.doc)) return generatorOf(programOf(scope, config));
  // It starts now, so that the files of several generators are decrypted side by side.
  const chosen = ksopsGenerator(scope, config);
  chosen.catch(() => {});
  return async (set) => (await chosen)(set);
}

function generatorOf(program: Program): Generate {
  return async () => ((await program.run(undefined)) ?? []).map(generated);
}

/** KSOPS is built in. Where its program is enabled and installed, that runs until the operator gives kustard keys. */
async function ksopsGenerator(scope: Scope, config: Resource): Promise<Generate> {
  const { request, operator } = scope.build;
  const mayRun = request.encryptedFiles !== 'placeholders' && !operator['sops-keys'];
  const program = mayRun ? unlessRefused(() => programOf(scope, config)) : undefined;
  if (program && (await program.isInstalled())) return generatorOf(program);
  const objects = await ksopsObjects(scope, config.doc);
  return () =>
    objects.map((doc) => ({ ...generated(doc), tracked: /^(Secret|ConfigMap)$/.test(textOf(doc.get('kind'))) }));
}

function generated(doc: MapNode): Generated {
  const needsHash = pairValue(doc, 'annotations', NEEDS_HASH) ?? 'false';
  const wantsHash = /^(1|t|T|true|True|TRUE)$/.test(needsHash);
  if (!wantsHash && !/^(0|f|F|false|False|FALSE)$/.test(needsHash)) {
    throw new KustardError(`${NEEDS_HASH} must be true or false`, nodeAt(doc, 'metadata', 'annotations', NEEDS_HASH));
  }
  return {
    doc: withoutAnnotations(withoutMarks(doc), [NEEDS_HASH, BEHAVIOR]),
    behavior: behaviorOf(pairValue(doc, 'annotations', BEHAVIOR) ?? ''),
    wantsHash,
    tracked: wantsHash,
  };
}

/** A validator that has no objection need not print anything. */
export function externalTransformer(scope: Scope, config: Resource, isValidator = false): Transform {
  const program = programOf(scope, config);
  return async (set) => {
    const sent = [...set];
    const trip = { compat: scope.settings.compat };
    const docs = sent.map(({ doc }) => throughJson(withStringPairs(doc, 'annotations'), trip));
    const returned = await program.run(sent.map(({ id }, index) => ({ id, doc: docs[index] as MapNode })));
    if (!returned && isValidator) return;
    if (!returned && sent.length > 0) {
      const hint = 'A transformer must print the objects that it is given.';
      scope.skipOrRefuse(
        new KustardError(`${program.name} printed nothing, which drops every object`, config.doc, hint),
      );
    }
    takeBack(scope, set, sent, docs, returned ?? [], config);
  };
}

/**
 * Puts what a transformer printed in place of what it was sent. An object that comes back is the same resource, with
 * all that the build knew of it. As in kustomize, new and renamed objects go last.
 */
function takeBack(
  scope: Scope,
  set: ResourceSet,
  sent: readonly Resource[],
  docs: readonly MapNode[],
  returned: readonly MapNode[],
  config: Resource,
): void {
  const cause = { step: 'function', place: config.doc } as const;
  const keys = sent.map(({ id }) => identityKey(id));
  const indexByKey = new Map(keys.map((key, index) => [key, index]));
  const arrivals = returned.map((doc) => {
    const key = identityKey(identityOf(doc, scope.build.catalog));
    const index = sentIndex(doc, sent.length) ?? indexByKey.get(key) ?? -1;
    return { doc: withoutMarks(doc), index, moved: keys[index] !== key };
  });
  // Of several copies, the one that kept its identity is the original.
  const heirs = new Map<number, object>();
  for (const arrival of arrivals.toSorted((a, b) => Number(a.moved) - Number(b.moved))) {
    if (!heirs.has(arrival.index)) heirs.set(arrival.index, arrival);
  }
  for (const [index, resource] of sent.entries()) if (!heirs.has(index)) scope.remove(set, resource, cause);

  const secrets = secretValues(docs).filter((text) => text.length >= SHORTEST_SECRET);
  const last: Resource[] = [];
  for (const arrival of arrivals) {
    const original = sent[arrival.index];
    const before = docs[arrival.index];
    const doc = mapWritten(before, reconcile(before, arrival.doc) as MapNode, (value) =>
      markContaining(value, secrets),
    );
    if (original && heirs.get(arrival.index) === arrival) {
      if (arrival.moved) {
        set.remove(original);
        last.push(original);
      }
      scope.write(set, original, cause, (draft) => draft.replace(doc));
    } else {
      const resource = scope.newResource(doc, cause);
      // A copy is treated as its original is, as when kustomize's annotations are copied along.
      if (original) resource.note(original.state);
      last.push(resource);
    }
  }
  for (const resource of last) set.add(resource);
}
