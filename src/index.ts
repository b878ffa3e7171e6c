export { build } from './build/build.js';
export type { FileTree, Found } from './build/files.js';
export type { Checkout, Host, Remotes } from './build/host.js';
export type { BuildRequest, BuildResult, BuiltObject, Warning } from './build/request.js';
export type { AppSettings, OperatorSettings } from './settings/table.js';
export { KustardError } from './yaml/error.js';
export type { ListNode, MapNode, Node, Scalar } from './yaml/tree.js';
