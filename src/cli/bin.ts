#!/usr/bin/env node
import { loadCli } from './load.js';

// This file is bundled as CommonJS, which has both names.
void loadCli(__dirname, require).cli.main(process.argv.slice(2));
