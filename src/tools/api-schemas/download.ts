/**
 * Saves the OpenAPI documents of a kube-apiserver, with every API switched on, as FOLDER/<version>.json:
 *
 *   npx tsx src/tools/api-schemas/download.ts FOLDER KUBE_APISERVER…
 *
 * A running server's documents have the enums that the files published with Kubernetes lack.
 */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startApiServer } from './api-server.js';

const EVERY_API = ['--runtime-config=api/all=true', '--feature-gates=AllAlpha=true,AllBeta=true'];

const [folder = '.', ...programs] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
for (const program of programs) {
  const server = await startApiServer(program, EVERY_API);
  try {
    const get = async (path: string) => JSON.parse((await server.call('GET', path)).text);
    const { major, minor } = await get('/version');
    const whole = { paths: {}, components: { schemas: {} } };
    for (const path of Object.keys((await get('/openapi/v3')).paths).sort()) {
      const part = await get(`/openapi/v3/${path}`);
      Object.assign(whole.paths, part.paths);
      Object.assign(whole.components.schemas, part.components?.schemas);
    }
    writeFileSync(join(folder, `${major}.${minor}.json`), JSON.stringify(whole));
  } finally {
    await server.stop();
  }
}
