import { rolesOfPeople, type Role, type Route } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Sessions } from '../accounts/sessions.ts';
import { ApiError, notFound } from '../http/api-error.ts';
import { checkText } from '../http/json-body.ts';
import { ApiKeys } from './api-keys.service.ts';
import { AccessConfig } from './config.ts';
import { refuseCrossSite, requireOwnHeader } from './cross-site.ts';
import type { Namespace } from './namespace.ts';
import { Namespaces } from './namespaces.service.ts';
import { hasRole, type Principal } from './principal.ts';
import { tokenIn } from './session-cookie.ts';

export interface Access {
  principal: Principal;
  namespace: Namespace;
  recheck(this: void): Promise<Principal | undefined>;
}

const unauthenticated = (detail: string): ApiError => new ApiError(401, 'UNAUTHENTICATED', detail);
const forbidden = (detail: string): ApiError => new ApiError(403, 'FORBIDDEN', detail);
const notGlobal = (): ApiError => forbidden("This call needs an administrator's key to all namespaces.");

const listed = (roles: readonly Role[]): string => [...new Set(['admin', ...roles])].join(', ');
const holding = (principal: Principal | undefined, roles: readonly Role[]): Principal | undefined =>
  principal && hasRole(principal, roles) ? principal : undefined;

/** Every call of the API passes here first: who is it, is this their namespace, and may their role do this? */
@Injectable()
export class Gate {
  constructor(
    private readonly keys: ApiKeys,
    private readonly sessions: Sessions,
    private readonly namespaces: Namespaces,
    private readonly config: AccessConfig,
  ) {}

  async admit(route: Route, request: FastifyRequest, name = 'default'): Promise<Access> {
    checkText(name, 'The path');
    if (route.caller === 'anyone') return this.admitStranger(request, name);
    const secret = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    return secret === undefined ? this.admitPerson(route, request, name) : this.admitKey(route, secret, name);
  }

  private async admitStranger(request: FastifyRequest, name: string): Promise<Access> {
    refuseCrossSite(request, this.config.publicUrl);
    requireOwnHeader(request);
    // To a stranger, a namespace that does not exist is one in which no password is right.
    const namespace = (await this.namespaces.named(name)) ?? { id: 0, name, partitions: [] };
    const principal = { id: '', name: '', roles: [], namespaceId: namespace.id };
    return { principal, namespace, recheck: () => Promise.resolve(principal) };
  }

  private async admitPerson(route: Route, request: FastifyRequest, name: string): Promise<Access> {
    refuseCrossSite(request, this.config.publicUrl);
    const token = tokenIn(request, name, this.config.publicUrl);
    if (token === undefined) {
      throw unauthenticated(
        route.caller === 'person'
          ? 'This call is for someone who has signed in. Sign in first.'
          : 'This call needs an API key or a session. Send `Authorization: Bearer KEY`, or sign in.',
      );
    }
    requireOwnHeader(request);
    const namespace = await this.namespaces.named(name);
    const principal = namespace && (await this.sessions.identify(namespace.id, token, { isActivity: true }));
    if (!principal) throw unauthenticated('Your session has ended. Sign in again.');
    if (route.global) throw notGlobal();
    const roles = rolesOfPeople(route);
    if (!hasRole(principal, roles)) {
      throw forbidden(`Your roles do not allow this. Ask an administrator for one of the roles ${listed(roles)}.`);
    }
    const recheck = async (): Promise<Principal | undefined> =>
      holding(await this.sessions.identify(namespace.id, token, { isActivity: false }), roles);
    return { principal, namespace, recheck };
  }

  private async admitKey(route: Route, secret: string, name: string): Promise<Access> {
    const principal = await this.keys.identify(secret);
    if (!principal) throw unauthenticated('The API key is unknown, or was revoked. Check it, or ask for a new one.');

    const namespace = await this.namespaces.named(name);
    if (principal.namespaceId !== null) {
      if (route.global) throw notGlobal();
      // The same answer whether or not the namespace exists.
      if (principal.namespaceId !== namespace?.id) {
        throw forbidden(`The API key is not for the namespace "${name}". Check the namespace, or use one of its keys.`);
      }
    }
    if (!namespace) {
      throw notFound('NAMESPACE_NOT_FOUND', `There is no namespace "${name}". Create it with POST /v1/namespaces.`);
    }
    if (route.caller === 'person') {
      throw forbidden(
        'This call is for a person, not for an API key. Sign in with POST /session, and send its cookie.',
      );
    }
    if (!hasRole(principal, route.roles)) {
      throw forbidden(
        `The role "${principal.roles.join(', ')}" may not make this call. Use a key with one of the roles ${listed(route.roles)}.`,
      );
    }
    return { principal, namespace, recheck: async () => holding(await this.keys.identify(secret), route.roles) };
  }
}
