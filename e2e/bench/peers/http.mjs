import { Pool } from 'undici';

/** Gives a function that posts JSON, with the leanest client there is, so that little of what is measured is the client. */
export function poolTo(origin, common = {}) {
  const pool = new Pool(origin, { headersTimeout: 0 });
  const always = { 'content-type': 'application/json', ...common };
  return async (path, data, own) => {
    const headers = own ? { ...always, ...own } : always;
    const { statusCode, body } = await pool.request({ path, method: 'POST', headers, body: JSON.stringify(data) });
    const answer = await body.json();
    if (statusCode >= 300) throw new Error(`${path} answered ${statusCode}: ${JSON.stringify(answer)}`);
    return answer;
  };
}
