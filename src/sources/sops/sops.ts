import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { resolve } from 'node:path';
import pLimit from 'p-limit';
import { KustardError } from '../../diagnostics/error.js';
import type { EncryptedText } from '../../engine/interfaces/host.js';
import { variableName } from '../../settings/table.js';
import { findOnPath } from '../programs/find.js';
import { runProgram } from '../programs/run.js';
import { operatorEnvironment, type Variables } from '../session/environment.js';
import type { Session } from '../session/session.js';
import { failureOf, noKey } from './failures.js';
import { cutMetadata } from './metadata.js';
import { type ProjectKeys, projectEnvironment, projectKeys } from './project-keys.js';
import { confined } from './providers.js';

/** With a key server, sops mostly waits, so this does not depend on the processors. */
const MOST_AT_ONCE = 4;

interface SetUp {
  readonly keys: ProjectKeys | undefined;
  readonly file: string;
  readonly cwd: string;
  readonly env: Variables;
}

/** Runs sops for one build. The file goes in by a pipe and the clear text comes out by one, so none is on the disk. */
export class SopsProgram {
  private readonly limit = pLimit(MOST_AT_ONCE);
  private setUp: SetUp | undefined;

  constructor(private readonly session: Session) {}

  async decrypt(encrypted: EncryptedText): Promise<Uint8Array> {
    const { name, format, text } = encrypted;
    const cannotDecrypt = (error: unknown): never => {
      throw error instanceof KustardError ? error.retold({ reason: `cannot decrypt ${name}: ${error.reason}` }) : error;
    };
    const { keys, ...program } = await this.prepare().catch(cannotDecrypt);
    const { metadata, withMetadata } = cutMetadata(encrypted);
    const admitted = keys && confined(metadata, keys);
    if (keys && !admitted) throw noKey(name, metadata, keys);
    const input = admitted ? withMetadata(admitted) : text;
    // A .sops.yaml can change how the clear text is indented, and with that a hash. ksops reads none either.
    const args = ['--config', devNull, 'decrypt', '--input-type', format, '--output-type', format];
    const outcome = await this.limit(() => runProgram({ ...program, name: 'sops', args, input }, this.session)).catch(
      cannotDecrypt,
    );
    if (outcome.failure) throw failureOf(name, outcome, metadata, keys);
    return outcome.stdout;
  }

  private async prepare(): Promise<SetUp> {
    if (this.setUp) return this.setUp;
    const { options } = this.session;
    const keys = projectKeys(options);
    const own = operatorEnvironment(options);
    const command = options.operator['sops-command'];
    const isPath = command.includes('/');
    const file = isPath ? resolve(command) : findOnPath(command, own.PATH);
    if (!file || !existsSync(file)) {
      const hint = `Install sops 3.10 or later, or name it with ${variableName('sops-command')} or --sops-command.`;
      throw new KustardError(`${command} ${isPath ? 'does not exist' : 'is not on PATH'}`, undefined, hint);
    }
    // A path in a project's env file is then one in its folder.
    const cwd = keys?.folder ?? '.';
    const env = keys ? projectEnvironment(keys, this.session.scratch(), own.PATH) : own;
    this.setUp = { keys, file, cwd, env };
    return this.setUp;
  }
}
