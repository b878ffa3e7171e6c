import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { codeBlock, folded } from '../../src/report/formats/markdown/escape.js';

type ListInput = 'apps' | 'paths' | 'flags' | 'diff-flags' | 'check-flags';
export type Inputs = Readonly<Record<ListInput | 'check' | 'from' | 'comment' | 'comment-id' | 'token', string>>;

export interface Review {
  readonly body: string;
  /** What the commands said on stderr. */
  readonly log: string;
  /** There is nothing in it that is worth a new comment. */
  readonly isQuiet: boolean;
  readonly isDifferent: boolean;
  /** Why the job must fail. */
  readonly failure: string | undefined;
}

const KUSTARD = fileURLToPath(new URL('../../dist/kustard.cjs', import.meta.url));
/** GitHub's limit, less room for the comment's marker. */
const LONGEST_BODY = 65_000;
const MOST_LINES = 40;

/** Runs `kustard diff` and `kustard check` on what the change reaches, and writes one text about both. */
export function review(inputs: Inputs, env: NodeJS.ProcessEnv): Review {
  const lines = (name: ListInput): string[] => inputs[name].split('\n').flatMap((line) => line.trim() || []);
  const from = inputs.from || (env.GITHUB_BASE_REF && `origin/${env.GITHUB_BASE_REF}...`);
  if (!from)
    return {
      body: '',
      log: '',
      isQuiet: true,
      isDifferent: false,
      failure: 'Outside a pull request, the input from is needed.',
    };
  const scope = lines('apps').length
    ? lines('apps').map((path) => `--apps=${path}`)
    : ['--recursive', ...lines('paths')];
  const kustard = (command: 'diff' | 'check', ...flags: string[]) => {
    const args = [
      KUSTARD,
      command,
      `--from=${from}`,
      ...flags,
      ...lines('flags'),
      ...lines(`${command}-flags`),
      ...scope,
    ];
    return spawnSync(process.execPath, args, { env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  };

  const check = inputs.check === 'true' ? kustard('check') : undefined;
  const findings = check ? checkSection(check.stdout, check.status === 0 ? '' : check.stderr) : '';
  const diff = kustard(
    'diff',
    '--affected',
    '--format=markdown',
    `--max-length=${LONGEST_BODY - findings.length}`,
    ...sourceUrl(env),
  );
  const changes =
    diff.stdout || `**kustard diff could not run.**\n\n${codeBlock(linesOf(diff.stderr), 'text', MOST_LINES)}\n`;
  const hasFindings = check !== undefined && (check.status !== 0 || linesOf(check.stdout).length > 1);
  const failures = [
    diff.status !== 0 &&
      diff.status !== 1 &&
      (diff.stdout ? 'The change breaks an app.' : 'kustard diff could not run.'),
    check &&
      check.status !== 0 &&
      (check.status === 1 ? 'kustard check found errors.' : 'kustard check could not check everything.'),
  ];
  return {
    body: changes + findings,
    log: diff.stderr + (check?.stderr ?? ''),
    isQuiet: diff.status === 0 && !hasFindings,
    isDifferent: diff.status !== 0 && diff.stdout !== '',
    failure: failures.filter(Boolean).join(' ') || undefined,
  };
}

function linesOf(text: string): string[] {
  return text.split('\n').filter(Boolean);
}

/** `kustard check` ends its findings with a line that counts them. */
function checkSection(stdout: string, stderr: string): string {
  const findings = linesOf(stdout);
  const verdict = findings.pop() ?? 'It could not run.';
  const said = stderr && codeBlock(linesOf(stderr), 'text', MOST_LINES);
  const parts = [
    '### kustard check',
    verdict,
    findings.length && codeBlock(findings, 'text', MOST_LINES),
    stdout && said ? folded('What else it said', said) : said,
  ];
  return `\n${parts.filter(Boolean).join('\n\n')}\n`;
}

/** The commit that is checked out, since lines are counted in its files. */
function sourceUrl({ GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository }: NodeJS.ProcessEnv): string[] {
  const { status, stdout } = spawnSync('git', ['rev-parse', 'HEAD'], { encoding: 'utf8' });
  return status === 0 && server ? [`--source-url=${server}/${repository}/blob/${stdout.trim()}`] : [];
}
