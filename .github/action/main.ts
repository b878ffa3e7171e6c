/** The GitHub Action. action.yml describes its inputs. */
import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { keepComment } from './comment.js';
import { type Inputs, review } from './review.js';

// The token stays out of what helm and functions can see.
const { REVIEW_INPUTS = '{}', ...env } = process.env;
const inputs: Inputs = JSON.parse(REVIEW_INPUTS);
const { body, log, isQuiet, isDifferent, failure } = review(inputs, env);

// A repository's text must not pass for a workflow command.
const pause = randomUUID();
console.log(`::stop-commands::${pause}\n${log}\n${body}\n::${pause}::`);
if (env.GITHUB_STEP_SUMMARY) appendFileSync(env.GITHUB_STEP_SUMMARY, body);
if (env.GITHUB_OUTPUT) appendFileSync(env.GITHUB_OUTPUT, `different=${isDifferent}\n`);

const event = env.GITHUB_EVENT_PATH ? JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, 'utf8')) : {};
const number = event.pull_request?.number;
if (number && inputs.comment === 'true') {
  const target = {
    api: env.GITHUB_API_URL ?? '',
    repository: env.GITHUB_REPOSITORY ?? '',
    number,
    token: inputs.token,
  };
  // A pull request from a fork gets a token that cannot write, which is no reason to fail it.
  await keepComment(target, inputs['comment-id'], body, isQuiet).catch((error: Error) =>
    console.log(`::warning::The comment was not posted (${error.message}). The job's summary has its text.`),
  );
}
if (failure) {
  console.log(`::error::${failure}`);
  process.exitCode = 1;
}
