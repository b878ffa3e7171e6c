/** What the plugin answers. The stock server's commands and `kustard serve` both come through here. */

export { announce, type ParameterAnnouncement } from './announce.js';
export type { PluginCall } from './call.js';
export { type DiscoveryMode, matches } from './discovery.js';
export { generate, prepare } from './generate.js';
export { parametersTab } from './parameters-tab.js';
