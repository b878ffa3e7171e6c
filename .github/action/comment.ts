export interface PullRequest {
  readonly api: string;
  readonly repository: string;
  readonly number: number;
  readonly token: string;
}

interface Comment {
  readonly id: number;
  readonly body?: string;
  readonly user?: { readonly login: string; readonly type: string } | null;
}

const PAGE_SIZE = 100;
const PATIENCE_MS = 30_000;

/** Updates this job's comment on a pull request. It starts one only if there is something to say. */
export async function keepComment(
  { api, repository, number, token }: PullRequest,
  id: string,
  text: string,
  isQuiet: boolean,
): Promise<void> {
  const call = async <T>(method: string, path: string, body?: string): Promise<T> => {
    const response = await fetch(api + path, {
      method,
      headers: {
        authorization: `Bearer ${token}`,
        accept: 'application/vnd.github+json',
        'content-type': 'application/json',
      },
      body: body === undefined ? null : JSON.stringify({ body }),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (!response.ok) throw new Error(`GitHub answered ${response.status}`);
    return (await response.json()) as T;
  };
  const marker = `<!-- kustard ${encodeURIComponent(id).slice(0, 200)} -->\n`;
  const issues = `/repos/${repository}/issues`;
  // A workflow's own token is no user, and comments as a bot. Anyone else could have pasted the marker.
  const me = await call<{ login: string }>('GET', '/user').catch(() => undefined);
  const isMine = ({ body, user }: Comment): boolean =>
    Boolean(body?.startsWith(marker)) && (me ? user?.login === me.login : user?.type === 'Bot');

  for (let page = 1; ; page++) {
    const comments = await call<Comment[]>('GET', `${issues}/${number}/comments?per_page=${PAGE_SIZE}&page=${page}`);
    const mine = comments.find(isMine);
    if (mine?.body === marker + text) return;
    if (mine) return call('PATCH', `${issues}/comments/${mine.id}`, marker + text);
    if (comments.length < PAGE_SIZE) break;
  }
  if (!isQuiet) await call('POST', `${issues}/${number}/comments`, marker + text);
}
