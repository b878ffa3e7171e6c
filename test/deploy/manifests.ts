import { readFileSync } from 'node:fs';
import { parse, parseAllDocuments } from 'yaml';

export const readYaml = (path) => parse(readFileSync(path, 'utf8'));

export const documents = (text) =>
  parseAllDocuments(text, { version: '1.1' })
    .map((document) => document.toJS())
    .filter(Boolean);

export const find = (objects, kind, name) =>
  objects.find((object) => object.kind === kind && object.metadata.name === name);
