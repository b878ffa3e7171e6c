import type { KustardError } from '../../diagnostics/error.js';
import type { MapNode } from '../../yaml/tree.js';
import { OutOfReach } from '../application.js';
import type { WorkspaceOptions } from '../workspace.js';

export async function expandSet(
  set: MapNode,
  _options: WorkspaceOptions,
): Promise<{ docs: MapNode[]; problems: KustardError[] }> {
  return { docs: [], problems: [new OutOfReach('ApplicationSets are not expanded', set)] };
}
