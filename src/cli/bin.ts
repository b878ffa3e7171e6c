#!/usr/bin/env node
import { bundleFor, loadCli } from './load.js';

const args = process.argv.slice(2);
// This file is bundled as CommonJS, which has both names.
void loadCli(__dirname, bundleFor(args), require).cli.main(args);
