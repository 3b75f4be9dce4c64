import type { Group, OpenSession, Page, ResponseOf, SignInLink, User } from '@millrace/api';
import { Controller, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { AccessConfig } from '../access/config.ts';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { GroupsService } from './groups.service.ts';
import { Sessions } from './sessions.ts';
import { UsersService } from './users.service.ts';

const usernameIn = ({ id }: { id: string }): string => id.toLowerCase();

/** What an administrator does to people and groups. */
@Controller()
export class UsersController {
  constructor(
    private readonly users: UsersService,
    private readonly groups: GroupsService,
    private readonly sessions: Sessions,
    private readonly config: AccessConfig,
  ) {}

  @Endpoint('listUsers')
  list(@Input() call: Call<'listUsers'>): Promise<Page<User>> {
    return this.users.list(call);
  }

  @Endpoint('createUser')
  create(@Input() call: Call<'createUser'>): Promise<User> {
    return this.users.create(call);
  }

  @Endpoint('getUser')
  get(@Input() call: Call<'getUser'>): Promise<User> {
    return this.users.get(call.namespace.id, usernameIn(call));
  }

  @Endpoint('updateUser')
  update(@Input() call: Call<'updateUser'>): Promise<User> {
    return this.users.update(call, usernameIn(call));
  }

  @Endpoint('createSignInLink')
  createLink(@Input() call: Call<'createSignInLink'>, @Req() request: FastifyRequest): Promise<SignInLink> {
    const origin = this.config.publicUrl ?? request.headers.origin ?? `${request.protocol}://${request.host}`;
    return this.users.createLink(call, usernameIn(call), origin);
  }

  @Endpoint('listUserSessions')
  async listSessions(@Input() call: Call<'listUserSessions'>): Promise<Page<OpenSession>> {
    const { username } = await this.users.get(call.namespace.id, usernameIn(call));
    return this.sessions.list(call.namespace.id, username, call.principal);
  }

  @Endpoint('endUserSessions')
  async endSessions(@Input() call: Call<'endUserSessions'>): Promise<ResponseOf<'endUserSessions'>> {
    const { username } = await this.users.get(call.namespace.id, usernameIn(call));
    await this.sessions.end(call, username, call.body.id);
    return {};
  }

  @Endpoint('setUserAbsence')
  setAbsence(@Input() call: Call<'setUserAbsence'>): Promise<User> {
    return this.users.setAbsence(call, usernameIn(call), call.body);
  }

  @Endpoint('endUserAbsence')
  endAbsence(@Input() call: Call<'endUserAbsence'>): Promise<User> {
    return this.users.endAbsence(call, usernameIn(call));
  }

  @Endpoint('listGroups')
  listGroups(@Input() call: Call<'listGroups'>): Promise<Page<Group>> {
    return this.groups.list(call);
  }

  @Endpoint('saveGroup')
  saveGroup(@Input() call: Call<'saveGroup'>): Promise<Group> {
    return this.groups.save(call);
  }

  @Endpoint('deleteGroup')
  async deleteGroup(@Input() call: Call<'deleteGroup'>): Promise<ResponseOf<'deleteGroup'>> {
    await this.groups.delete(call);
    return {};
  }
}
