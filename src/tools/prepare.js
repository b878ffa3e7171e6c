// For `npm install --global` of a git URL, npm runs `prepare` without the development dependencies.
// This fetches them, and is plain JavaScript because tsx is one of them.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/tsx')) {
  execSync('npm ci --global=false --include=dev --ignore-scripts', { stdio: ['ignore', 'ignore', 'inherit'] });
}
