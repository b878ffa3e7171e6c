import { writeJsonForArgoCd } from '../../argocd/json.js';
import { locate } from '../../diagnostics/place.js';
import type { BuildResult } from '../../engine/interfaces/request.js';
import { hide } from '../../secrets/mask.js';
import { overLimit } from '../../settings/limits.js';
import type { Limits } from '../../settings/table.js';
import type { MapNode } from '../../yaml/tree.js';
import { Failure } from '../jobs/failure.js';

/** Field 1, with a length: `ManifestResponse.manifests`. */
const MANIFEST_TAG = 0x0a;

/** The encoded reply to GenerateManifest, in a buffer of its own, which passes between threads without a copy. */
export function manifestResponse(
  { objects }: BuildResult,
  limits: Limits,
  messageLimit: number,
): Uint8Array<ArrayBuffer> {
  const manifests = asJson(
    objects.map(({ doc }) => doc),
    limits,
  );
  const size = manifests.reduce((sum, { bytes }) => sum + 1 + varint(bytes).length + bytes, 0);
  if (size > messageLimit) {
    const hint = 'Split the application, or raise ARGOCD_GRPC_MAX_SIZE_MB in both the repo-server and the sidecar.';
    throw new Failure(
      'limit',
      `the manifests take ${size} bytes, and Argo CD's message limit is ${messageLimit}. ${hint}`,
    );
  }
  const reply = Buffer.allocUnsafeSlow(size);
  let at = 0;
  for (const { text, bytes } of manifests) {
    for (const byte of [MANIFEST_TAG, ...varint(bytes)]) reply[at++] = byte;
    at += reply.write(text, at);
  }
  return reply;
}

/** The body of a preview. It is joined as text, so that large integers stay exact. */
export function previewBody({ objects, warnings }: BuildResult, limits: Limits): Uint8Array<ArrayBuffer> {
  const masked = asJson(
    objects.map(({ doc }) => hide(doc)),
    limits,
  );
  const told = warnings.map(({ code, message, place, hint }) => ({ code, message, ...locate(place), hint }));
  const body = `{"objects":[${masked.map(({ text }) => text).join(',')}],"warnings":${JSON.stringify(told)}}\n`;
  return new TextEncoder().encode(body) as Uint8Array<ArrayBuffer>;
}

function asJson(docs: readonly MapNode[], limits: Limits): { text: string; bytes: number }[] {
  const largest = limits['max-output-size'];
  let total = 0;
  return docs.map((doc) => {
    const text = writeJsonForArgoCd(doc);
    const bytes = Buffer.byteLength(text);
    total += bytes;
    if (total > largest) throw overLimit('the manifests are too large', 'max-output-size', largest);
    return { text, bytes };
  });
}

function varint(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...varint(value >>> 7)];
}
