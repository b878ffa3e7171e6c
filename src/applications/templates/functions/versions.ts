import semver from 'semver';
import { STEP } from '../budget.js';
import { fail, type Value, Version } from '../values.js';
import { type Functions, fn } from './define.js';

const LONGEST = 256;

/** Go's library also takes `v1.2` and `1`. */
function readVersion(text: string): semver.SemVer {
  const [, major, minor = '0', patch = '0', rest = ''] = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?([-+].+)?$/.exec(text) ?? [];
  return (
    semver.parse(`${major}.${minor}.${patch}${rest}`, { loose: true }) ??
    fail(`${JSON.stringify(text)} is not a version`)
  );
}

/** In Go's library a comma means "and", `!=` exists, and a prerelease fits only a condition that names one. */
function satisfies(constraint: string, text: string): boolean {
  const version = readVersion(text);
  const refuse = (): never => fail(`${JSON.stringify(constraint.slice(0, LONGEST))} is not a constraint on versions`);
  if (constraint.length > LONGEST) refuse();
  const holds = (condition: string): boolean => {
    const [, operator = '', bound = ''] = /^(!=|[<>=~^]*)\s*(.*)$/s.exec(condition) ?? [];
    const spelt = { '=>': '>=', '=<': '<=', '!=': '' }[operator] ?? operator;
    // npm takes a prerelease only after all three numbers.
    const whole = bound.replace(/^(v?\d+)(\.\d+)?(?=-)/, (_, major, minor = '.0') => `${major}${minor}.0`);
    const range = semver.validRange(spelt + whole, { loose: true }) ?? refuse();
    if (version.prerelease.length > 0 && !bound.includes('-')) return false;
    return semver.satisfies(version, range, { includePrerelease: true }) !== (operator === '!=');
  };
  const alternatives = constraint.replace(/(\S+)\s+-\s+(\S+)/g, '>=$1 <=$2').split('||');
  return alternatives
    .map((all) => (all.match(/[<>=!~^]*\s*[^\s,]+/g) ?? refuse()).map((one) => holds(one.trim())).every(Boolean))
    .some(Boolean);
}

export const VERSIONS: Functions = {
  semverCompare: fn(['string', 'string'], (constraint, text, budget) => {
    budget.spend(STEP * 10 * constraint.length);
    return satisfies(constraint, text);
  }),
  semver: fn(['string'], (text) => {
    const { major, minor, patch, prerelease, build, version } = readVersion(text);
    const parts = {
      Major: BigInt(major),
      Minor: BigInt(minor),
      Patch: BigInt(patch),
      Prerelease: prerelease.join('.'),
    };
    const whole = build.length > 0 ? `${version}+${build.join('.')}` : version;
    return new Version(
      Object.entries({ ...parts, Metadata: build.join('.'), Original: text, String: whole }) as [string, Value][],
    );
  }),
};
