import type { Socket } from 'node:net';

/*
 * Argo CD 2.8 and 2.9 send the socket's path, slashes included, as `:authority`. Node's HTTP/2 resets such a request
 * and has no option to accept it. So the opening of each connection is read here, and that one value is replaced.
 * Later requests on the connection refer to the first one's header table, so they need no help.
 */

const PREFACE = 24;
const FRAME_HEAD = 9;
const HEADERS = 1;
const SETTINGS = 4;
const PING = 6;
const ACK = 0x01;
const PADDED_OR_PRIORITY = 0x28;
const EMPTY_SETTINGS = Buffer.from([0, 0, 0, SETTINGS, 0, 0, 0, 0, 0]);
/** Flow control keeps a proper client's opening far below this. */
const LONGEST_OPENING = 256 * 1024;
/** The place of `:authority` in HPACK's static table. */
const AUTHORITY = 1;
/** No longer than any value it replaces, so our header table never drops an entry that the client's still holds. */
const STAND_IN = Buffer.from([1, 0x5f]);

/** Calls `ready` once the socket can be given to an HTTP/2 server, which will read the mended opening first. */
export function mendAuthority(socket: Socket, ready: () => void): void {
  let received: Buffer = Buffer.alloc(0);
  const onData = (bytes: Buffer): void => {
    received = Buffer.concat([received, bytes]);
    const opening = mendOpening(received);
    if (opening) {
      socket.off('data', onData).pause().unshift(opening);
      ready();
    } else if (received.length > LONGEST_OPENING) {
      socket.destroy();
    }
  };
  // Go's client sends no request before it has seen the server's settings.
  socket.on('data', onData).write(EMPTY_SETTINGS);
}

/** The opening as the server should see it, or nothing while more of it must arrive. */
function mendOpening(received: Buffer): Buffer | undefined {
  const parts = [received.subarray(0, PREFACE)];
  let acknowledged = false;
  let waiting = false;
  let at = PREFACE;
  while (!acknowledged || !waiting) {
    if (at + FRAME_HEAD > received.length) return undefined;
    const end = at + FRAME_HEAD + received.readUIntBE(at, 3);
    if (end > received.length) return undefined;
    const frame = received.subarray(at, end);
    const [type, flags] = [frame.readUInt8(3), frame.readUInt8(4)];
    // The server never sent the settings that this acknowledges.
    if (type === SETTINGS && flags & ACK && !acknowledged) acknowledged = true;
    else parts.push(type === HEADERS && !(flags & PADDED_OR_PRIORITY) ? replaceAuthority(frame) : frame);
    waiting ||= type === HEADERS || type === PING;
    at = end;
  }
  return Buffer.concat([...parts, received.subarray(at)]);
}

/** Steps through the fields of a HEADERS frame (RFC 7541, section 6) without decoding any text. */
function replaceAuthority(frame: Buffer): Buffer {
  let at = FRAME_HEAD;
  const integer = (bits: number): number => {
    const full = 2 ** bits - 1;
    let value = (frame[at++] ?? 0) & full;
    for (let more = value === full, scale = 1; more; scale *= 128) {
      const byte = frame[at++] ?? 0;
      value += (byte & 0x7f) * scale;
      more = byte >= 0x80;
    }
    return value;
  };
  const skipText = (): number => {
    const length = integer(7);
    at += length;
    return length;
  };

  while (at < frame.length) {
    const first = frame.readUInt8(at);
    const hasValue = first < 0x80 && (first & 0xe0) !== 0x20;
    if (!hasValue) {
      integer(first < 0x80 ? 5 : 7);
      continue;
    }
    const name = integer(first & 0x40 ? 6 : 4);
    if (name === 0) skipText();
    const start = at;
    if (skipText() > 0 && name === AUTHORITY && at <= frame.length) {
      const mended = Buffer.concat([frame.subarray(0, start), STAND_IN, frame.subarray(at)]);
      mended.writeUIntBE(mended.length - FRAME_HEAD, 0, 3);
      return mended;
    }
  }
  return frame;
}
