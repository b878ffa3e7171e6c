/** Checks the objects of one or more builds. It needs no cluster, and reads no file. */
import type { BuiltObject } from '../engine/interfaces/request.js';
import type { Node } from '../yaml/tree.js';
import { Crds } from './custom/crds.js';
import type { AppFindings } from './findings/finding.js';
import { silenced } from './findings/silence.js';
import { memberOf } from './intent/inventory.js';
import { checkReferences } from './intent/references.js';
import { checkServices } from './intent/services.js';
import { checkObject, openObject } from './object.js';

export interface Build {
  /** The kustomization's folder, or the Application's name. */
  readonly app: string;
  readonly objects: readonly BuiltObject[];
}

export interface CheckOptions {
  /** The cluster's minor version. */
  readonly minor: number;
  /** Documents among which CustomResourceDefinitions are looked for. */
  readonly crds?: readonly Node[] | undefined;
}

const docsOf = ({ objects }: Build): Node[] => objects.map(({ doc }) => doc);

function checkBuild(build: Build, minor: number, outside: readonly Crds[]): AppFindings {
  const crds = [new Crds(docsOf(build)), ...outside];
  const members = build.objects.map(({ doc, earlierNames = [], nameWithoutHash }) =>
    memberOf(openObject(doc, minor), nameWithoutHash ? [...earlierNames, nameWithoutHash] : earlierNames),
  );
  for (const { object } of members) checkObject(object, crds);
  checkReferences(members);
  checkServices(members);
  const subjects = members.map(({ object }) => object.subject);
  return {
    app: build.app,
    objects: members.length,
    findings: build.objects.flatMap(({ doc, ignoredRules }, index) =>
      silenced(subjects[index]?.findings ?? [], doc, ignoredRules),
    ),
    notChecked: subjects.flatMap(({ notChecked }) => notChecked),
  };
}

/** A custom resource is checked by its own build's definition, else by a given one, else by another build's. */
export function checkBuilds(builds: readonly Build[], { minor, crds = [] }: CheckOptions): AppFindings[] {
  const outside = [new Crds(crds), new Crds(builds.length > 1 ? builds.flatMap(docsOf) : [])];
  return builds.map((build) => checkBuild(build, minor, outside));
}
