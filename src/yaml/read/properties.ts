import type { Node } from '../tree.js';
import { type Cursor, RARE_SYNTAX } from './cursor.js';

export const AMPERSAND = 0x26;
export const BANG = 0x21;
export const STAR = 0x2a;

const NAME = /[\w-]+(?![^ \t\n?:,\]}%@`])/y;
const SHORT_TAG = /!!?[\w;/?:@&=+$,.~*'()[\]-]+(?![^ \t\n])|!(?![^ \t\n])/y;

/** The anchor and the tag before a node. */
export interface Properties {
  anchor?: string;
  tag?: string;
}

function name(cursor: Cursor): string {
  NAME.lastIndex = cursor.at + 1;
  const found = NAME.exec(cursor.text)?.[0];
  if (found === undefined) throw cursor.fault('anchorName');
  cursor.at = NAME.lastIndex;
  return found;
}

export function alias(cursor: Cursor): Node {
  const { at } = cursor;
  return cursor.builder.alias(name(cursor), at);
}

/** Reads the anchor or the tag at the cursor into `properties`. */
export function readProperty(cursor: Cursor, properties: Properties): void {
  const isAnchor = cursor.code(cursor.at) === AMPERSAND;
  if ((isAnchor ? properties.anchor : properties.tag) !== undefined) throw RARE_SYNTAX;
  if (isAnchor) {
    properties.anchor = name(cursor);
    cursor.builder.anchor(properties.anchor);
    return;
  }
  SHORT_TAG.lastIndex = cursor.at;
  properties.tag = SHORT_TAG.exec(cursor.text)?.[0];
  if (properties.tag === undefined) throw RARE_SYNTAX;
  cursor.at = SHORT_TAG.lastIndex;
}

export function withProperties({ builder }: Cursor, node: Node, { anchor, tag }: Properties): Node {
  const tagged = builder.tagged(node, tag);
  builder.anchor(anchor, tagged);
  return tagged;
}
