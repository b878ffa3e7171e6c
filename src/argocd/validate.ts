import type { BuildResult } from '../engine/interfaces/request.js';

/** The setting `validate`. The schemas load only for an app that has it. */
export async function validateIfAsked(
  { objects, settings }: BuildResult,
  kubeVersion: string | undefined,
): Promise<void> {
  if (settings.validate) (await import('../check/validate.js')).refuseInvalid(objects, kubeVersion);
}
