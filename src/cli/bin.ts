#!/usr/bin/env node
import { loadCli } from './load.js';
import { tuneForShortRun } from './tune.js';

const args = process.argv.slice(2);
// This file is bundled as CommonJS, which has both names.
void loadCli(__dirname, require, args[0] === 'serve' ? undefined : tuneForShortRun).cli.main(args);
