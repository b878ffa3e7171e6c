import protobuf from 'protobufjs';

/** As much of the repo-server's protocol as is used here. */
export const messages = protobuf.parse(`syntax = "proto2";
  message Repo {
    optional string repo = 1; optional string username = 2; optional string password = 3; optional string proxy = 19;
  }
  message Pair { optional string name = 1; optional string value = 2; }
  message Strings { repeated string array = 1; }
  message StringMap { map<string, string> map = 1; }
  message Parameter {
    optional string name = 1; optional StringMap map = 3; optional Strings array = 4; optional string string = 5;
  }
  message Plugin { optional string name = 1; repeated Pair env = 2; repeated Parameter parameters = 3; }
  message Count { optional int64 type = 1; optional int32 intVal = 2; optional string strVal = 3; }
  message Replica { optional string name = 1; optional Count count = 2; }
  message Gvk { optional string group = 1; optional string version = 2; optional string kind = 3; }
  message Id { optional Gvk gvk = 1; optional string name = 2; optional string namespace = 3; }
  message Target { optional Id id = 1; optional string annotationSelector = 2; optional string labelSelector = 3; }
  message Patch {
    optional string path = 1; optional string patch = 2; optional Target target = 3; map<string, bool> options = 4;
  }
  message Kustomize {
    optional string namePrefix = 1; optional string nameSuffix = 2; repeated string images = 3;
    map<string, string> commonLabels = 4; optional string version = 5; map<string, string> commonAnnotations = 6;
    optional bool forceCommonLabels = 7; optional bool forceCommonAnnotations = 8; optional string namespace = 9;
    optional bool commonAnnotationsEnvsubst = 10; repeated Replica replicas = 11; repeated Patch patches = 12;
    repeated string components = 13; optional bool labelWithoutSelector = 14;
    optional string kubeVersion = 15; repeated string apiVersions = 16;
    optional bool ignoreMissingComponents = 17; optional bool labelIncludeTemplates = 18;
  }
  message Source {
    optional string repoURL = 1; optional string path = 2; optional string targetRevision = 4;
    optional Kustomize kustomize = 8; optional Plugin plugin = 11;
  }
  message Version { optional string name = 1; optional string path = 2; }
  message KustomizeOptions { optional string buildOptions = 1; repeated Version versions = 3; }
  message GenerateManifest {
    optional Repo repo = 1; optional string revision = 2; optional bool noCache = 3; optional string appName = 5;
    optional string namespace = 8; optional Source source = 10; optional KustomizeOptions kustomizeOptions = 13;
    optional string kubeVersion = 14; repeated string apiVersions = 15; optional string project = 25;
    optional string generatePaths = 26;
  }
  message GenerateManifestReply { repeated string manifests = 1; optional string sourceType = 6; }
  message GetAppDetails {
    optional Repo repo = 1; optional Source source = 2; optional KustomizeOptions kustomizeOptions = 4;
    optional string appName = 5; optional bool noCache = 6;
  }
  message Announcement {
    optional string name = 1; optional string title = 2; optional string tooltip = 3; optional string itemType = 5;
    optional string collectionType = 6; optional string string = 7; repeated string array = 8;
    map<string, string> map = 9;
  }
  message Announcements { repeated Announcement parameters = 1; }
  message Images { repeated string images = 3; }
  message GetAppDetailsReply { optional string type = 1; optional Images kustomize = 4; optional Announcements plugin = 6; }
`).root;

/** `spec.source` of an Application, as it is written there, and what else the controller would send. */
export interface Source {
  repoURL: string;
  path: string;
  targetRevision?: string;
  plugin?: { name?: string; env?: object[]; parameters?: object[] };
  kustomize?: Record<string, unknown>;
  /** From the repository's Secret. */
  login?: { username: string; password: string };
  proxy?: string;
  /** The Application's `spec.project`. */
  project?: string;
  /** Its annotation `argocd.argoproj.io/manifest-generate-paths`. */
  generatePaths?: string;
  /** `kustomize.buildOptions` in argocd-cm. */
  buildOptions?: string;
  /** The cluster's. */
  apiVersions?: string[];
}

function sourceOnTheWire({ repoURL, path, plugin, kustomize, targetRevision = 'main' }: Source) {
  const parameter = ({ map, array, ...rest }) => ({ ...rest, map: map && { map }, array: array && { array } });
  const target = ({ group, version, kind, name, namespace, ...selectors }) => ({
    id: { gvk: { group, version, kind }, name, namespace },
    ...selectors,
  });
  return {
    repoURL,
    path,
    targetRevision,
    plugin: plugin && { ...plugin, parameters: plugin.parameters?.map(parameter) },
    kustomize: kustomize && {
      ...kustomize,
      replicas: kustomize.replicas?.map(({ name, count }) => ({ name, count: { type: 0, intVal: count } })),
      patches: kustomize.patches?.map((patch) => ({ ...patch, target: patch.target && target(patch.target) })),
    },
  };
}

/** A request of either method. `versions` are argocd-cm's `kustomize.path.<name>` entries. */
export function requestOf(source: Source, versions: { name: string; path: string }[]) {
  const { repoURL, login, proxy, project = 'default', generatePaths, buildOptions, apiVersions } = source;
  const wire = sourceOnTheWire(source);
  return {
    appName: 'shop',
    namespace: 'production',
    kubeVersion: '1.33.0',
    noCache: true,
    repo: { repo: repoURL, proxy, ...login },
    revision: wire.targetRevision,
    source: wire,
    kustomizeOptions: { buildOptions, versions },
    apiVersions,
    project,
    generatePaths,
  };
}
