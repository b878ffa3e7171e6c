/** The functions that Argo CD gives its templates: Go's, sprig's and a few of its own. */
import { type Budget, STEP } from '../budget.js';
import { TemplateError, type Value } from '../values.js';
import { BUILTIN } from './builtin.js';
import { COLLECTIONS } from './collections.js';
import type { TemplateFunction } from './define.js';
import { ENCODINGS } from './encodings.js';
import { NUMBERS } from './numbers.js';
import { REGEX } from './regex.js';
import { STRINGS } from './strings.js';
import { VERSIONS } from './versions.js';

/** Those of the clock and of chance have no one result. The rest are hardly used in ApplicationSets. */
const LEFT_OUT = `now ago date dateInZone dateModify date_in_zone date_modify mustDateModify must_date_modify duration
  durationRound htmlDate htmlDateInZone toDate mustToDate unixEpoch randAlpha randAlphaNum randAscii randNumeric randInt
  randBytes shuffle uuidv4 bcrypt htpasswd derivePassword encryptAES decryptAES genPrivateKey buildCustomCert genCA
  genCAWithKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey abbrevboth swapcase wrap
  wrapWith hello addf add1f subf mulf divf maxf minf toDecimal typeIsLike urlParse urlJoin tpl`.split(/\s+/);

/** These fail in the same cases under their `must` names. */
const WITH_MUST =
  `append push prepend first last rest initial reverse uniq without has slice compact chunk deepCopy merge
  mergeOverwrite toJson toPrettyJson toRawJson regexFind regexFindAll regexReplaceAll regexReplaceAllLiteral regexSplit`.split(
    /\s+/,
  );
const WITH_OS = ['base', 'dir', 'clean', 'ext', 'isAbs'];

const leftOut: TemplateFunction = {
  call() {
    throw new TemplateError('kustard does not have this function', 'unsupported');
  },
};

const own = { ...BUILTIN, ...STRINGS, ...COLLECTIONS, ...NUMBERS, ...REGEX, ...ENCODINGS, ...VERSIONS };
const prefixed = (prefix: string, name: string): [string, TemplateFunction] => [
  prefix + name.replace(/^./, (letter) => letter.toUpperCase()),
  own[name] as TemplateFunction,
];

export const FUNCTIONS: ReadonlyMap<string, TemplateFunction> = new Map([
  ...Object.entries(own),
  ...WITH_MUST.map((name) => prefixed('must', name)),
  ...WITH_OS.map((name) => prefixed('os', name)),
  ...LEFT_OUT.map((name) => [name, leftOut] as const),
]);

/** Pays for the arguments first, so that no function meets a value that is too large or holds itself. */
export function callFunction(name: string, args: readonly Value[], budget: Budget): Value {
  const called = FUNCTIONS.get(name) as TemplateFunction;
  try {
    let size = 0;
    for (const arg of args) size += called.shallow && typeof arg === 'object' ? 0 : budget.weigh(arg);
    budget.fit(STEP, size / 2);
    const result = called.call(args, budget);
    if (typeof result === 'string') budget.fit(result.length);
    else if (!called.shallow) budget.weigh(result);
    return result;
  } catch (error) {
    throw error instanceof TemplateError ? new TemplateError(`${name}: ${error.message}`, error.kind) : error;
  }
}
