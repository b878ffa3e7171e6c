/** URLs as Go reads them in a request, which is more lenient than a browser, and changes nothing. */

export class Url {
  constructor(
    readonly scheme: string,
    /** With the port. */
    readonly host: string,
    readonly path: string,
  ) {}

  get hostname(): string {
    return this.host.replace(/:\d*$/, '').replace(/^\[|\]$/g, '');
  }

  get port(): string {
    return /:(\d*)$/.exec(this.host)?.[1] ?? '';
  }
}

const PARTS = /^(?:([a-z][a-z\d+.-]*):(?:\/\/([^/?#]*))?)?([^?#]*)/i;
const HOST = /^(?:\[[^\]]*\]|[^\s:\\^`{|}]*)(?::\d*)?$/;

export function parseUrl(text: string): Url | undefined {
  const [, scheme = '', authority = '', path = ''] = PARTS.exec(text) ?? [];
  const host = authority.slice(authority.lastIndexOf('@') + 1);
  const isUrl = (scheme || path.startsWith('/') || text === '*') && HOST.test(host) && !/\p{Cc}/u.test(text);
  return isUrl ? new Url(scheme.toLowerCase(), host, path) : undefined;
}
