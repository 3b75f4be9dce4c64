/**
 * People who have signed in, for specs. It needs only a server's address and an administrator's key.
 *
 *     const people = new People({ url: server.url, apiKey: server.apiKey });
 *     const approver = await people.add('approver-1', { roles: ['approver'], groups: ['finance'] });
 *
 *     const { items } = await approver.call('listOwnSessions');        // typed, and throws at a refusal
 *     const { status, body } = await approver.attempt('getUser', { id: 'admin' });
 *     await context.addCookies([approver.browserCookie]);              // in Playwright
 */
import { fullPath, routes, type ResponseOf, type Role, type Route, type RouteName } from '@millrace/api';

export interface Place {
  url: string;
  namespace?: string;
}

export interface Parts {
  /** The id, key or name in the path. */
  id?: string;
  /** Bytes are sent as they are, and anything else as JSON. */
  body?: unknown;
  query?: Record<string, string | number | undefined>;
  /** `undefined` leaves out a header that would be sent otherwise. */
  headers?: Record<string, string | undefined>;
  signal?: AbortSignal;
}

export interface Answer {
  status: number;
  headers: Headers;
  // Specs look into whatever came back.
  body: ReturnType<typeof JSON.parse>;
}

/** Calls any route of one namespace: with a key, or like a browser, which keeps the cookie that it is given. */
export class Caller {
  readonly url: string;
  readonly namespace: string;
  /** `name=value`, or empty. */
  cookie: string;
  private readonly apiKey: string | undefined;

  constructor(
    { url, namespace = 'default' }: Place,
    { apiKey, cookie = '' }: { apiKey?: string; cookie?: string } = {},
  ) {
    this.url = url;
    this.namespace = namespace;
    this.apiKey = apiKey;
    this.cookie = cookie;
  }

  /** The same credential, through another node. */
  via({ url }: { url: string }): Caller {
    return new Caller({ url, namespace: this.namespace }, { apiKey: this.apiKey, cookie: this.cookie });
  }

  get browserCookie(): { name: string; value: string; url: string; httpOnly: true; sameSite: 'Strict' } {
    const [name = '', value = ''] = this.cookie.split('=');
    return { name, value, url: this.url, httpOnly: true, sameSite: 'Strict' };
  }

  /** The response with its body unread, for a download or for events. */
  async fetch(name: RouteName, { id = '', body, query = {}, headers, signal }: Parts = {}): Promise<Response> {
    const route: Route = routes[name];
    const path = fullPath(route)
      .replace('{namespace}', this.namespace)
      .replace(/\{\w+\}/, encodeURIComponent(id));
    const search = String(new URLSearchParams(present(query)));
    const isBytes = body instanceof Uint8Array;
    const response = await fetch(`${this.url}${path}${search && `?${search}`}`, {
      method: route.method,
      signal,
      headers: present({
        ...(this.apiKey === undefined ? { 'x-millrace': '1' } : { authorization: `Bearer ${this.apiKey}` }),
        cookie: this.cookie || undefined,
        ...(route.method === 'POST' && { 'content-type': isBytes ? 'application/octet-stream' : 'application/json' }),
        ...headers,
      }),
      ...(route.method === 'POST' && { body: isBytes ? new Uint8Array(body) : JSON.stringify(body ?? {}) }),
    });
    this.cookie = response.headers.get('set-cookie')?.split(';')[0] ?? this.cookie;
    return response;
  }

  async attempt(name: RouteName, parts?: Parts): Promise<Answer> {
    const response = await this.fetch(name, parts);
    const isJson = response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      body: await (isJson ? response.json() : response.text()),
    };
  }

  async call<Name extends RouteName>(name: Name, parts?: Parts): Promise<ResponseOf<Name>> {
    const { status, body } = await this.attempt(name, parts);
    if (status >= 400) throw new Error(`${name} was refused with ${status} ${body.code}: ${body.detail}`);
    return body as ResponseOf<Name>;
  }
}

const present = (values: Record<string, string | number | undefined>): [string, string][] =>
  Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));

/** The token of the first sign-in link in a text. */
export const tokenOf = (text = ''): string | undefined => /\/sign-in#token=([\w-]+)/.exec(text)?.[1];

export class Person extends Caller {
  readonly username: string;

  constructor(place: Place, username: string) {
    super(place);
    this.username = username;
  }
}

export interface Traits {
  /** Defaults to `approver`. */
  roles?: Role[];
  groups?: string[];
  name?: string;
  email?: string;
  /** Only for a spec that types it: hashing takes time, and a link does not. */
  password?: string;
}

export class People {
  /** Calls with the administrator's key. */
  readonly admin: Caller;

  constructor({ apiKey, ...place }: Place & { apiKey: string }) {
    this.admin = new Caller(place, { apiKey });
  }

  /** Makes the account and its groups, and signs in. */
  async add(username: string, traits: Traits = {}): Promise<Person> {
    await this.admin.call('createUser', { body: { username, roles: ['approver'], ...traits } });
    return this.signIn(username);
  }

  /** A new session of someone who has an account. */
  async signIn(username: string): Promise<Person> {
    const { token } = await this.admin.call('createSignInLink', { id: username });
    const person = new Person(this.admin, username);
    await person.call('signInByLink', { body: { token } });
    return person;
  }

  /** A browser that has not signed in. */
  stranger(): Caller {
    return new Caller(this.admin);
  }
}
