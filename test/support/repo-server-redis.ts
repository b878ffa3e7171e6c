import { once } from 'node:events';
import { createServer } from 'node:net';

/** Stands in for Redis: it keeps nothing, and says so at once. A closed port would cost each call its retries. */
export async function forgetfulRedis() {
  const server = createServer((socket) => {
    let pending = '';
    socket.setEncoding('latin1').on('error', () => {});
    socket.on('data', (text) => {
      pending += text;
      for (let command = takeCommand(pending); command; command = takeCommand(pending)) {
        pending = pending.slice(command.length);
        socket.write({ get: '$-1\r\n', set: '+OK\r\n', del: ':0\r\n' }[command.name] ?? '-ERR unknown command\r\n');
      }
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

function takeCommand(text: string) {
  const head = /^\*(\d+)\r\n/.exec(text);
  if (!head) return undefined;
  let [length, name] = [head[0].length, ''];
  for (let left = Number(head[1]); left > 0; left--) {
    const word = /^\$(\d+)\r\n/.exec(text.slice(length, length + 20));
    if (!word) return undefined;
    const start = length + word[0].length;
    length = start + Number(word[1]) + 2;
    name ||= text.slice(start, length - 2).toLowerCase();
  }
  return length <= text.length ? { name, length } : undefined;
}
