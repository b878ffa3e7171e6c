export interface Image {
  readonly name: string;
  readonly tag: string;
  readonly digest: string;
}

export function splitImage(image: string): Image {
  // A colon before the first slash belongs to the registry's port.
  const start = Math.max(image.indexOf('/'), 0);
  const at = image.indexOf('@', start);
  const [tagged, digest] = at < 0 ? [image, ''] : [image.slice(0, at), image.slice(at + 1)];
  const colon = tagged.indexOf(':', start);
  return colon < 0
    ? { name: tagged, tag: '', digest }
    : { name: tagged.slice(0, colon), tag: tagged.slice(colon + 1), digest };
}
