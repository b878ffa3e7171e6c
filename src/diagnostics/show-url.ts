/** A URL as messages may show it: without a user, a password or a query's secrets. */
export function showUrl(url: string): string {
  const [, prefix = '', rest = url] = /^((?:git::)?[a-z][a-z0-9+.-]*:\/\/)(.*)$/is.exec(url) ?? [];
  const authority = rest.split('/', 1)[0] as string;
  // A password with a bare `/` or `?` makes a broken URL, and is a password all the same.
  const broken = /:(?!\d*$)[^@\]]*$/.test(authority);
  const at = prefix ? (broken ? rest : authority).lastIndexOf('@') : -1;
  const user = at >= 0 && /ssh:\/\/$/i.test(prefix) ? `${rest.slice(0, at).split(':', 1)[0]}@` : '';
  const [address = '', ...query] = rest.slice(at + 1).split('?');
  const fields = query
    .join('?')
    .split('&')
    .map((field) =>
      /^(ref|version|timeout|submodules)=|^$/.test(field) ? field : `${/^[^=]*=/.exec(field) ?? ''}***`,
    );
  return prefix + user + address + (query.length > 0 ? `?${fields.join('&')}` : '');
}
