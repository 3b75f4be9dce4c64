/**
 * Makes an account and signs in, as a browser would.
 * @returns {Promise<(method: string, path: string, body?: object) => Promise<any>>} Calls the API as that person.
 * Its `cookie()` is for a browser.
 */
export async function signIn({ url, adminKey }, username, account) {
  let cookie = '';
  async function call(method, path, body, credential = { cookie, 'x-millrace': '1' }) {
    const response = await fetch(`${url}/v1/namespaces/default${path}`, {
      method,
      headers: { ...credential, ...(body && { 'content-type': 'application/json' }) },
      ...(body && { body: JSON.stringify(body) }),
    });
    cookie = response.headers.get('set-cookie')?.split(';')[0] ?? cookie;
    const answer = await response.json();
    if (!response.ok) throw new Error(`${method} ${path} was refused: ${answer.detail}`);
    return answer;
  }
  const admin = { authorization: `Bearer ${adminKey}` };
  await call('POST', '/users', { username, ...account }, admin);
  const { token } = await call('POST', `/users/${username}/link`, {}, admin);
  await call('POST', '/session:link', { token });
  return Object.assign(call, { cookie: () => cookie });
}
