#!/usr/bin/env node
import { loadCli } from './load.js';

const args = process.argv.slice(2);
const bundle = args[0] === 'edit' || args[0] === 'version' ? 'edit' : 'cli';
// This file is bundled as CommonJS, which has both names.
void loadCli(__dirname, bundle, require).cli.main(args);
