import type { OpenSession, Page, Person, ResponseOf, User } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { Directory } from './directory.ts';
import { Sessions } from './sessions.ts';
import { UsersService } from './users.service.ts';

const MOST_SUBSTITUTES = 20;

/** What a person does to their own account. */
@Controller()
export class ProfileController {
  constructor(
    private readonly users: UsersService,
    private readonly sessions: Sessions,
    private readonly directory: Directory,
  ) {}

  @Endpoint('getProfile')
  get(@Input() { namespace, principal }: Call<'getProfile'>): Promise<User> {
    return this.users.get(namespace.id, principal.id);
  }

  @Endpoint('listOwnSessions')
  listSessions(@Input() { namespace, principal }: Call<'listOwnSessions'>): Promise<Page<OpenSession>> {
    return this.sessions.list(namespace.id, principal.id, principal);
  }

  @Endpoint('endOwnSessions')
  async endSessions(
    @Input() { namespace, principal, body }: Call<'endOwnSessions'>,
  ): Promise<ResponseOf<'endOwnSessions'>> {
    await this.sessions.end({ namespace, principal }, principal.id, body.id);
    return {};
  }

  @Endpoint('setOwnAbsence')
  setAbsence(@Input() { namespace, principal, body }: Call<'setOwnAbsence'>): Promise<User> {
    return this.users.setAbsence({ namespace, principal }, principal.id, body);
  }

  @Endpoint('endOwnAbsence')
  endAbsence(@Input() { namespace, principal }: Call<'endOwnAbsence'>): Promise<User> {
    return this.users.endAbsence({ namespace, principal }, principal.id);
  }

  @Endpoint('searchSubstitutes')
  async searchSubstitutes(@Input() { namespace, principal, query }: Call<'searchSubstitutes'>): Promise<Page<Person>> {
    const search = { text: query.text, roles: ['approver', 'operator'], limit: MOST_SUBSTITUTES + 1 } as const;
    const found = await this.directory.search(namespace.id, search);
    const others = found.filter(({ username }) => username !== principal.id).slice(0, MOST_SUBSTITUTES);
    return { items: others.map(({ username, name }) => ({ username, name })), next: null };
  }
}
