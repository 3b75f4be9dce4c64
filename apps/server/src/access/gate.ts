import type { Route } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { ApiError, notFound } from '../http/api-error.ts';
import { checkText } from '../http/json-body.ts';
import { ApiKeys } from './api-keys.service.ts';
import type { Namespace } from './namespace.ts';
import { Namespaces } from './namespaces.service.ts';
import { hasRole, type Principal } from './principal.ts';

export interface Access {
  principal: Principal;
  namespace: Namespace;
}

const unauthenticated = (detail: string): ApiError => new ApiError(401, 'UNAUTHENTICATED', detail);
const forbidden = (detail: string): ApiError => new ApiError(403, 'FORBIDDEN', detail);

/** Every call of the API passes here first: who is it, is this their namespace, and may their role do this? */
@Injectable()
export class Gate {
  constructor(
    private readonly keys: ApiKeys,
    private readonly namespaces: Namespaces,
  ) {}

  async admit(route: Route, authorization: string | undefined, name = 'default'): Promise<Access> {
    const secret = /^Bearer +(.+)$/i.exec(authorization ?? '')?.[1];
    if (secret === undefined) throw unauthenticated('This call needs an API key. Send `Authorization: Bearer KEY`.');
    const principal = await this.keys.identify(secret);
    if (!principal) throw unauthenticated('The API key is unknown, or was revoked. Check it, or ask for a new one.');

    checkText(name, 'The path');
    const namespace = await this.namespaces.named(name);
    if (principal.namespaceId !== null) {
      if (route.global) throw forbidden("This call needs an administrator's key to all namespaces.");
      // The same answer whether or not the namespace exists.
      if (principal.namespaceId !== namespace?.id) {
        throw forbidden(`The API key is not for the namespace "${name}". Check the namespace, or use one of its keys.`);
      }
    }
    if (!namespace) {
      throw notFound('NAMESPACE_NOT_FOUND', `There is no namespace "${name}". Create it with POST /v1/namespaces.`);
    }
    if (!hasRole(principal, route.roles)) {
      const roles = ['admin', ...route.roles].join(', ');
      throw forbidden(
        `The role "${principal.roles.join(', ')}" may not make this call. Use a key with one of the roles ${roles}.`,
      );
    }
    return { principal, namespace };
  }
}
