import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { KustardError } from '../../src/diagnostics/error.js';
import { toValue } from '../../src/yaml/json.js';
import { readDocuments } from '../../src/yaml/read.js';

export const read = (text, options?) => readDocuments({ name: 'app.yaml', text }, options);
export const values = (text, options?) => read(text, options).map(toValue);

export function refusal(action) {
  try {
    action();
  } catch (error) {
    if (error instanceof KustardError) return error;
    throw error;
  }
  throw new Error('expected a refusal');
}

export const hasKustomize = spawnSync('kustomize', ['version']).status === 0;
if (!hasKustomize) console.warn('kustomize is not on PATH, so the comparisons with it are skipped');

export function kustomize(files) {
  const folder = mkdtempSync(join(tmpdir(), 'kustard-yaml-'));
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    return execFileSync('kustomize', ['build', folder], { encoding: 'utf8', maxBuffer: 1e8 });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const PIECES = [
  ...' \t\n\n\r:#-?\'"\\[]{},&*!|>%@`=~._+019aexé\0\x1b\x7f\u0085\u00a0\u2028\u2029\ufeff\uffff🎉',
  ...[
    ': ',
    ' #',
    '- ',
    '  ',
    '---',
    '...',
    '<<',
    'yes',
    'null',
    'true',
    '0x',
    '0o',
    '1e3',
    '2001-01-01',
    '1:30',
    '.inf',
  ],
];

/** Short strings made of what YAML gives a meaning to. */
export const awkwardText = fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join(''));

export const { tree: awkwardValue } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(awkwardText, awkwardText, fc.integer(), fc.boolean(), fc.constant(null)),
    fc.array(tie('tree'), { maxLength: 4 }),
    fc.dictionary(awkwardText, tie('tree'), { maxKeys: 4, noNullPrototype: true }),
  ),
}));
