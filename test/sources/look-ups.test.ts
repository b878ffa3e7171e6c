import { setImmediate as settled } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { SharedLookUps } from '../../src/sources/session/look-ups.js';
import { TimedOut, withDeadline } from '../../src/sources/system/deadline.js';

function builds() {
  const lookUps = new SharedLookUps();
  const asked = [];
  function wait(name, { key = 'repo', seconds = 27 } = {}) {
    const controller = new AbortController();
    const ask = () => new Promise((answer, fail) => asked.push({ name, answer, fail }));
    const outcome = lookUps.run(key, seconds, controller.signal, ask).catch((error) => error.message);
    return Object.assign(outcome, { leave: () => controller.abort(new Error('left')) });
  }
  const whoAsked = () => settled().then(() => asked.map(({ name }) => name));
  return { wait, asked, whoAsked };
}

test('one asks first, and once the remote has answered or refused, each gets an answer of its own', async () => {
  const { wait, asked, whoAsked } = builds();
  const outcomes = [wait('a'), wait('b'), wait('c'), wait('elsewhere', { key: 'other' })];
  expect(await whoAsked()).toEqual(['a', 'elsewhere']);
  asked[0].fail(new Error('denied'));
  expect(await whoAsked()).toEqual(['a', 'elsewhere', 'b', 'c']);
  for (const { name, answer } of asked) answer(name);
  expect(await Promise.all(outcomes)).toEqual(['denied', 'b', 'c', 'elsewhere']);
});

test('a silence fails those that waited with it, but not one that allows more time or comes later', async () => {
  const { wait, asked, whoAsked } = builds();
  const [a, b] = [wait('a'), wait('b'), wait('patient', { seconds: 120 })];
  await whoAsked();
  asked[0].fail(new TimedOut('silent'));
  expect([await a, await b]).toEqual(['silent', 'silent']);
  wait('later');
  await whoAsked();
  asked[1].answer();
  expect(await whoAsked()).toEqual(['a', 'patient', 'later']);
});

test('a build that is cancelled leaves the line at once, and hands the look-up on', async () => {
  const { wait, asked, whoAsked } = builds();
  const [a, b] = [wait('a'), wait('b'), wait('c'), wait('d')];
  await whoAsked();
  b.leave();
  expect(await b).toBe('left');
  a.leave();
  asked[0].fail(new Error('left'));
  expect(await whoAsked()).toEqual(['a', 'c']);
});

test("the time that this thread spends building does not count against a remote's", async () => {
  const late = () => new TimedOut('late');
  const wasLate = withDeadline(new AbortController().signal, 0.05, late, async (signal) => {
    for (const end = Date.now() + 100; Date.now() < end; );
    await settled();
    await settled();
    return signal.aborted;
  });
  expect(await wasLate).toBe(false);
});
