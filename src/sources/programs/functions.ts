import { existsSync, writeFileSync } from 'node:fs';
import { isAbsolute, join, posix } from 'node:path';
import { KustardError, unlessRefused } from '../../diagnostics/error.js';
import type { ExecPluginCall, FunctionCall, ProgramName, TreeFolder } from '../../engine/interfaces/host.js';
import { programError } from '../../secrets/program-errors.js';
import { applicationVariables, operatorEnvironment, type Variables } from '../session/environment.js';
import type { Session } from '../session/session.js';
import { discard } from '../system/leftovers.js';
import { findOnPath } from './find.js';
import { type Program, runProgram } from './run.js';

/** Runs KRM exec functions and kustomize's older exec plugins. The engine has checked that the operator allows it. */
export class Functions {
  private readonly env: Variables;

  constructor(private readonly session: Session) {
    this.env = { ...operatorEnvironment(session.options), ...applicationVariables(session.options) };
  }

  has(program: ProgramName): boolean {
    if (!('command' in program)) return Boolean(unlessRefused(() => this.pluginFile(program.apiVersion, program.kind)));
    const { command, folder } = program;
    return isAbsolute(command) ? existsSync(command) : Boolean(unlessRefused(() => this.locate(command, folder, '/')));
  }

  async runFunction({ command, folder, args, env, input, secrets }: FunctionCall): Promise<Uint8Array> {
    const name = `the function ${command}`;
    const root = await folder.files.onDisk();
    const file = this.locate(command, folder, root);
    const cwd = join(root, folder.path);
    return this.run({ name, file, args, cwd, env: { ...this.env, ...Object.fromEntries(env) }, input }, secrets, root);
  }

  async runPlugin({ apiVersion, kind, config, folder, args, input, secrets }: ExecPluginCall): Promise<Uint8Array> {
    const file = this.pluginFile(apiVersion, kind);
    const root = await folder.files.onDisk();
    const cwd = join(root, folder.path);
    const scratch = this.session.scratch();
    try {
      const configFile = join(scratch, 'config.yaml');
      writeFileSync(configFile, config);
      const env = { ...this.env, KUSTOMIZE_PLUGIN_CONFIG_ROOT: cwd, KUSTOMIZE_PLUGIN_CONFIG_STRING: config };
      const program = { name: `the plugin ${kind}`, file, args: [configFile, ...args], cwd, env, input };
      return await this.run(program, secrets, root);
    } finally {
      discard(scratch);
    }
  }

  private async run(program: Program, secrets: readonly string[], root: string): Promise<Uint8Array> {
    const { failure, stdout, stderr } = await runProgram(program, this.session);
    if (!failure) return stdout;
    const said = programError(stderr, secrets, root === '/' ? undefined : root);
    throw new KustardError(`${program.name} failed with ${failure}${said && `:\n${said}`}`);
  }

  private locate(command: string, { files, path }: TreeFolder, root: string): string {
    if (isAbsolute(command)) return command;
    if (!command.includes('/')) {
      const file = findOnPath(command, this.env.PATH);
      if (file) return file;
      const beside = files.find(posix.join(path, command)).kind === 'file';
      const hint = beside ? `Write ./${command} for the file beside the kustomization.` : undefined;
      throw new KustardError(`the function ${command} is not on PATH`, undefined, hint);
    }
    const { kind } = files.find(posix.join(path, command));
    if (kind === 'file') return join(root, path, command);
    throw new KustardError(
      `the function ${command} ${kind === 'outside' ? 'is outside the repository' : 'is not a file'}`,
    );
  }

  private pluginFile(apiVersion: string, kind: string): string {
    const steps = [...apiVersion.split('/'), kind.toLowerCase(), kind];
    if (steps.length > 4 || !steps.every((step) => /^\w[\w.-]*$/.test(step))) {
      throw new KustardError(`${JSON.stringify(`${apiVersion} ${kind}`)} is not a plugin's apiVersion and kind`);
    }
    const { KUSTOMIZE_PLUGIN_HOME, XDG_CONFIG_HOME, HOME } = this.env;
    const parents = [XDG_CONFIG_HOME, HOME && join(HOME, '.config'), HOME];
    const home = [KUSTOMIZE_PLUGIN_HOME, ...parents.map((parent) => parent && join(parent, 'kustomize/plugin'))].find(
      (folder) => folder && existsSync(folder),
    );
    const file = home && posix.resolve(home, ...steps);
    if (file && existsSync(file)) return file;
    if (file && existsSync(`${file}.so`)) {
      const hint = 'Only the kustomize that it was compiled for can load one. Rewrite it as an exec function.';
      throw new KustardError(`the plugin ${kind} is a Go plugin, which kustard cannot run`, undefined, hint);
    }
    const hint = `It belongs at ${steps.join('/')} in $KUSTOMIZE_PLUGIN_HOME or $XDG_CONFIG_HOME/kustomize/plugin.`;
    throw new KustardError(`the plugin ${kind} is not installed`, undefined, hint);
  }
}
