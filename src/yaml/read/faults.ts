const QUOTE_IT = 'Put the value in quotes.';

/** What can be wrong with a text, and what helps. None of it quotes the text, which may be a secret. */
export const FAULTS = {
  tab: ['a tab is used to indent', 'YAML is indented with spaces only.'],
  indent: ['this line does not line up with the entries above it', 'Check its indent, and that of the line before.'],
  stray: [
    'the document ends before this line, which is indented less than the first one',
    'Check the first lines for a stray indent. kustomize drops the rest without a word.',
  ],
  afterEnd: ['there is more text after the end of the document', 'Put a line with --- between two documents.'],
  separator: ['only a comment may follow --- on its line'],
  colon: ['a value holds a colon and a space, which would start a map here', QUOTE_IT],
  keyInValue: [
    'this key is read as part of the value on the line before',
    'Check the indent of this line, and that the line before has a colon and a space after its key.',
  ],
  noColon: ['expected a key, then a colon and a space'],
  noKey: ['a colon has no key before it'],
  dash: ['a list item cannot start here', 'Start the list on a line of its own, or put the value in quotes.'],
  dashInMap: ['a list item stands among the keys of a map', 'Check its indent, and that a key comes before the list.'],
  afterValue: ['there is more text after the end of the value', 'Put the whole value in one pair of quotes.'],
  reserved: ['a value without quotes cannot start with this character', QUOTE_IT],
  openQuote: ['a quote that opens on this line is never closed'],
  runawayQuote: ['a quote that opens on this line closes only on a later one, in the middle of other text'],
  escape: ['a backslash in double quotes starts no known escape', 'Write \\\\ for a backslash, or use single quotes.'],
  openBracket: ['a bracket or brace that opens on this line is never closed'],
  comma: [
    'expected a comma, or the closing bracket or brace',
    'Inside brackets, a value with , ? [ ] { or } needs quotes.',
  ],
  noValue: ['a value is missing before this comma, bracket or brace'],
  blockHeader: ['only a comment may follow the | or > that starts a block of text', 'Start the text on the next line.'],
  complexKey: ['a key is a map or a list, not text', 'A value that starts with {{ needs quotes.'],
  anchorName: [
    'the name after & or * may hold only letters, digits, - and _',
    'A value that starts with one, such as "*.yaml", needs quotes.',
  ],
  properties: ['a value has more than one anchor or tag, or an alias has one'],
  unknownAlias: ['this alias names no anchor that is complete before it', 'A value that starts with * needs quotes.'],
  merge: ['<< takes a map, or a list of maps'],
  tag: ['this value does not fit its tag'],
  rareAndLarge: [
    'this document is too large to be read with ? keys, with anchors or tags on keys, or with long tags',
    'Write it without those, or split it.',
  ],
  other: ['this is not valid YAML'],
} as const satisfies Record<string, readonly [reason: string, hint?: string]>;

export type Fault = keyof typeof FAULTS;
