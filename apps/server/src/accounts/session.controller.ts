import type { ResponseOf, Session } from '@millrace/api';
import { Controller, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { AccessConfig } from '../access/config.ts';
import type { Namespace } from '../access/namespace.ts';
import { personOf } from '../access/principal.ts';
import { cookieFor } from '../access/session-cookie.ts';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { Limits } from '../limits.ts';
import { Sessions, type Device } from './sessions.ts';
import { SignInService } from './sign-in.service.ts';

const Reply = (): ParameterDecorator => Res({ passthrough: true });

const deviceOf = ({ request }: FastifyReply): Device => ({
  // A connection that has closed already has no address.
  address: (request.ip as string | undefined)?.slice(0, 100) ?? '',
  userAgent: request.headers['user-agent']?.slice(0, 300) ?? '',
});

/** The calls that read or write the session's cookie. */
@Controller()
export class SessionController {
  constructor(
    private readonly signIns: SignInService,
    private readonly sessions: Sessions,
    private readonly config: AccessConfig,
    private readonly limits: Limits,
  ) {}

  @Endpoint('getSession')
  get(@Input() { namespace, principal }: Call<'getSession'>): Promise<Session> {
    return this.signIns.describe(namespace, personOf(principal));
  }

  @Endpoint('signIn')
  async signIn(@Input() call: Call<'signIn'>, @Reply() reply: FastifyReply): Promise<Session> {
    return this.enter(reply, call.namespace, await this.signIns.byPassword(call, deviceOf(reply)));
  }

  @Endpoint('signInByLink')
  async signInByLink(@Input() call: Call<'signInByLink'>, @Reply() reply: FastifyReply): Promise<Session> {
    return this.enter(reply, call.namespace, await this.signIns.byLink(call, deviceOf(reply)));
  }

  @Endpoint('switchPersona')
  async switchPersona(@Input() call: Call<'switchPersona'>, @Reply() reply: FastifyReply): Promise<Session> {
    return this.enter(reply, call.namespace, await this.signIns.switchPersona(call));
  }

  @Endpoint('changePassword')
  async changePassword(
    @Input() call: Call<'changePassword'>,
    @Reply() reply: FastifyReply,
  ): Promise<ResponseOf<'changePassword'>> {
    this.setCookie(reply, call.namespace, await this.signIns.changePassword(call, deviceOf(reply)));
    return {};
  }

  @Endpoint('signOut')
  async signOut(@Input() call: Call<'signOut'>, @Reply() reply: FastifyReply): Promise<ResponseOf<'signOut'>> {
    const { username, sessionId } = personOf(call.principal);
    await this.sessions.end(call, username, sessionId);
    this.setCookie(reply, call.namespace, '', 0);
    return {};
  }

  private async enter(reply: FastifyReply, namespace: Namespace, token: string): Promise<Session> {
    const session = await this.signIns.describeToken(namespace, token);
    this.setCookie(reply, namespace, token);
    return session;
  }

  private setCookie(reply: FastifyReply, { name }: Namespace, token: string, lifeMs = this.limits.sessionMs): void {
    reply.header('set-cookie', cookieFor(reply.request, name, this.config.publicUrl, { token, lifeMs }));
  }
}
