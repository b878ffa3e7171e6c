/** Where an object or a step came from, as the annotations of `buildMetadata` tell it. */
export interface Origin {
  readonly path?: string | undefined;
  readonly repo?: string | undefined;
  readonly ref?: string | undefined;
  readonly configuredIn?: string | undefined;
  readonly configuredBy?:
    | { readonly apiVersion: string; readonly kind: string; readonly name?: string; readonly namespace?: string }
    | undefined;
}

/** The steps that ran over an object, latest first. */
export interface Transformations {
  readonly origin: Origin;
  readonly earlier: Transformations | undefined;
}
