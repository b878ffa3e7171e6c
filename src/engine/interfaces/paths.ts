import { posix } from 'node:path';

/** An empty name, `.` or `..`. Most paths have none, and this test is far quicker than tidying. */
const UNTIDY = /(?:^|\/)\.{0,2}(?:\/|$)/;

/** The shortest spelling of a path, without a closing slash. `..` is resolved as text. */
export function tidyPath(path: string): string {
  return UNTIDY.test(path) ? posix.normalize(path).replace(/(?<=.)\/$/, '') : path;
}
