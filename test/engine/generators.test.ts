import { describe, expect, it } from 'vitest';
import { apply, containerOf, deployment, object, refusal, render, withSettings } from '../support/engine.js';

const generate = (entry, files = {}, more = {}, request = {}) =>
  render({ './': { configMapGenerator: [{ name: 'app', ...entry }], ...more }, ...files }, request);

describe('generators', () => {
  it("give kustomize's hash, and references follow it", async () => {
    const { names, of } = await apply([deployment('web', { envFrom: [{ secretRef: { name: 'data' } }] })], {
      secretGenerator: [{ name: 'data', literals: ['a=b'] }],
    });
    expect(names[0]).toBe('Secret/data-k695gkmbtk');
    expect(containerOf(of('Deployment')).envFrom[0].secretRef.name).toBe('data-k695gkmbtk');
  });

  it('read literals, files and bytes', async () => {
    const files = { 'conf/a.txt': 'one\ntwo\n', 'b.bin': new Uint8Array([255, 0]) };
    const { objects } = await generate({ literals: ['q="x=y"', 'empty='], files: ['conf/a.txt', 'blob=b.bin'] }, files);
    expect(objects[0].data).toEqual({ q: 'x=y', empty: '', 'a.txt': 'one\ntwo\n' });
    expect(objects[0].binaryData).toEqual({ blob: '/wA=' });
  });

  it('break long base64 into lines, as kustomize does', async () => {
    const { objects } = await render({ './': { secretGenerator: [{ name: 's', literals: [`a=${'x'.repeat(60)}`] }] } });
    expect(objects[0].data.a.split('\n').map((line) => line.length)).toEqual([70, 10, 0]);
  });

  it("lay an entry's options over the shared ones", async () => {
    const generatorOptions = { disableNameSuffixHash: true, labels: { a: 'shared', b: 'shared' } };
    const { objects } = await generate(
      { options: { labels: { a: 'own' }, immutable: true } },
      {},
      { generatorOptions },
    );
    expect(objects).toEqual([
      object('ConfigMap', 'app', { metadata: { labels: { a: 'own', b: 'shared' } }, immutable: true }),
    ]);
  });

  it.each([
    ['merge', { a: '1', b: '3' }],
    ['replace', { b: '3' }],
  ])('%s an object of a base, by its earlier name', async (behavior, data) => {
    const base = { 'base/': { namePrefix: 'x-', configMapGenerator: [{ name: 'app', literals: ['a=1', 'b=2'] }] } };
    const { objects } = await generate({ behavior, literals: ['b=3'] }, base, { resources: ['base'] });
    expect(objects[0].data).toEqual(data);
    expect(objects[0].metadata.name).toMatch(/^x-app-\w{10}$/);
  });

  it('keep the stringData that kustomize drops in a merge', async () => {
    const { objects, warnings } = await apply([object('Secret', 's', { stringData: { a: '1', b: '2' } })], {
      secretGenerator: [{ name: 's', behavior: 'merge', literals: ['b=3'] }],
    });
    expect(objects[0]).toMatchObject({ stringData: { a: '1' }, data: { b: 'Mw==' } });
    expect(objects[0].stringData.b).toBeUndefined();
    expect(warnings).toEqual([expect.stringMatching(/^kept: /)]);
  });

  it.each([
    [{ behavior: 'merge' }, 'there is no ConfigMap app to merge'],
    [{ literals: ['a=1', 'a=2'] }, 'the key a is also given at kustomization.yaml:4'],
    [{ files: ['a=b=c'] }, 'must be a path, or KEY=path'],
  ])('refuse %j', async (entry, message) => expect(await refusal(generate(entry))).toContain(message));
});

describe('env files', () => {
  const read = async (text, more = {}, request = {}) =>
    (await generate({ envs: ['.env'] }, { '.env': text }, more, request)).objects[0].data;

  it.each([
    ['"Sample var"', 'Sample var'],
    ["'single'", 'single'],
    [`"it's"`, "it's"],
    ['""', ''],
    ['x#y', 'x#y'],
    ['"C:\\new"', 'C:\\new'],
    ['"a","b"', '"a","b"'],
    ['"open', '"open'],
    ['"', '"'],
  ])('read %s as %s', async (written, value) => expect(await read(`# note\n\nA=${written}\r\n`)).toEqual({ A: value }));

  it('keep the quotes as looks', async () => {
    expect((await generate({ envs: ['.env'] }, { '.env': 'SAMPLE="Sample var"' })).text).toContain(
      'SAMPLE: "Sample var"',
    );
  });

  it('are read to the letter under literal and compat', async () => {
    expect(await read('A="x"', withSettings({ 'env-files': 'literal' }))).toEqual({ A: '"x"' });
    expect(await read('A="x"', {}, { settings: { compat: true } })).toEqual({ A: '"x"' });
  });

  it('can be read by dotenv', async () => {
    expect(await read('export A=1 # why\nB="two\nlines"', withSettings({ 'env-files': 'dotenv' }))).toEqual({
      A: '1',
      B: 'two\nlines',
    });
  });

  it('keep their quotes and order under dotenv, which warns of what it passes over', async () => {
    const files = { '.env': 'B="b"\n2=\'a\nnot a key\'\nwhat:ever\nC=1\nC=2\n' };
    const { text, warnings } = await generate({ envs: ['.env'] }, files, withSettings({ 'env-files': 'dotenv' }));
    expect(text).toMatch(/B: "b"\n {2}"2": .*not a key.*C: "2"/s);
    expect(warnings).toEqual([
      expect.stringContaining('cannot read this line'),
      expect.stringContaining('given again'),
    ]);
  });

  it('may be UTF-16', async () => expect(await read(Buffer.from('\ufeffA=é\r\n', 'utf16le'))).toEqual({ A: 'é' }));

  it('keep a line over 64 KiB and those after it, with a warning', async () => {
    const { objects, warnings } = await generate({ envs: ['.env'] }, { '.env': `A=${'x'.repeat(70_000)}\nB=1\n` });
    expect(objects[0].data).toEqual({ A: 'x'.repeat(70_000), B: '1' });
    expect(warnings).toEqual([expect.stringMatching(/^kept: /)]);
  });

  it('warn of blanks after a value, and refuse bare carriage returns', async () => {
    expect((await generate({ envs: ['.env'] }, { '.env': 'A=1 \n' })).warnings[0]).toContain('ends in blanks');
    expect(await refusal(read('A=1\rB=2\r'))).toContain('.env:1: the lines end in a bare carriage return');
  });
});
