import { describe, expect, test } from 'vitest';
import { noHelm, renderChart, repoServerValues } from './chart.js';

const LONG = `a.${'b'.repeat(80)}`;
const sopsKeys = { payments: 'payments-keys', [LONG]: 'long-keys', [LONG.replace('.', '-')]: 'other-keys' };

/** The Secret that a container sees in each subfolder of the folder that its variable names. */
function keysSeen({ env = [], volumeMounts = [] }, volumes) {
  const folder = env.find(({ name }) => name === 'KUSTARD_SOPS_KEYS')?.value;
  const secrets = new Map(volumes.map(({ name, secret }) => [name, secret?.secretName]));
  const mounts = volumeMounts.filter(({ name }) => secrets.get(name));
  return Object.fromEntries(
    mounts.map(({ name, mountPath }) => [mountPath.replace(`${folder}/`, ''), secrets.get(name)]),
  );
}

describe.skipIf(noHelm)("the chart's SOPS keys", () => {
  test.each([
    {},
    { sidecar: { mode: 'stock' } },
    { sidecar: { mode: 'stock' }, settings: { discovery: 'marked' } },
    { settings: { 'sops-keys': '/keys/' } },
  ])('reach every sidecar, and not the repo-server, with %j', (values) => {
    const repoServer = repoServerValues({ ...values, sopsKeys });
    for (const sidecar of repoServer.extraContainers) expect(keysSeen(sidecar, repoServer.volumes)).toEqual(sopsKeys);
    expect(keysSeen(repoServer, repoServer.volumes)).toEqual({});
  });

  test("reach the repo-server when kustard is in kustomize's place", () => {
    const repoServer = repoServerValues({ sopsKeys, sidecar: { mode: 'none' }, inPlace: { mode: 'named' } });
    expect(keysSeen(repoServer, repoServer.volumes)).toEqual(sopsKeys);
    expect(keysSeen(repoServer.initContainers[0], repoServer.volumes)).toEqual({});
  });

  test('are mounted whole, so that they follow their Secrets, and a missing one stops no pod', () => {
    const { extraContainers, volumes } = repoServerValues({ sopsKeys });
    for (const { name, secret } of volumes.filter((volume) => volume.secret)) {
      expect(name).toMatch(/^[a-z0-9-]{1,63}$/);
      expect(secret).toEqual({ secretName: expect.any(String), optional: true });
      expect(extraContainers[0].volumeMounts).toContainEqual({ name, mountPath: expect.any(String), readOnly: true });
    }
    expect(new Set(volumes.map(({ name }) => name)).size).toBe(volumes.length);
  });

  test('never reach the preview service', () => {
    const preview = { enabled: true, token: 'letmein' };
    expect(renderChart({ preview, sopsKeys })).toEqual(renderChart({ preview }));
  });
});
