import { Millrace, type Worker } from '@millrace/sdk';
import type { RunningServer } from '@millrace/server';
import { runDemo } from '../../../../processes/demo/index.ts';
import { Failure } from '../failure.ts';

/** A session like that of whoever opens the demo's link: it may go on as any of the demo's people. */
class DemoSession {
  private cookie: string | undefined;
  private persona: string | undefined;

  constructor(private readonly server: RunningServer) {}

  async callAs<Answer>(persona: string, path: string, body: object): Promise<Answer> {
    if (this.cookie === undefined) {
      const [, token] = (await this.server.signInLink())?.split('#token=') ?? [];
      await this.post('/session:link', { token });
    }
    if (persona !== this.persona) await this.post('/session:switch', { username: persona });
    this.persona = persona;
    return (await this.post(path, body)) as Answer;
  }

  async end(): Promise<void> {
    if (this.cookie !== undefined) await this.post('/session:end', {});
  }

  private async post(path: string, body: object): Promise<unknown> {
    const [type, content] =
      body instanceof Blob ? ['application/octet-stream', body] : ['application/json', JSON.stringify(body)];
    const response = await fetch(`${this.server.url}/v1/namespaces/default${path}`, {
      method: 'POST',
      headers: { 'content-type': type, 'x-millrace': '1', cookie: this.cookie ?? '' },
      body: content,
    });
    this.cookie = response.headers.get('set-cookie')?.split(';')[0] ?? this.cookie;
    const answer = (await response.json()) as { detail?: string };
    if (response.ok) return answer;
    throw new Failure(`The demo cannot be set up in this database: ${answer.detail} Give it a new one with --data.`);
  }
}

export async function startDemo(server: RunningServer, apiKey: string): Promise<Worker[]> {
  const session = new DemoSession(server);
  const millrace = new Millrace({ url: server.url, apiKey, namespace: 'default' });
  return runDemo(millrace, session);
}
