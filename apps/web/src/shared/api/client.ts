import type { BodyOf, QueryOf, ResponseOf, RouteName, routes } from '@millrace/api';
import { NAMESPACE } from '../namespace.ts';
import { send, type Outgoing } from './send.ts';

type Route<Name extends RouteName> = (typeof routes)[Name];

/** The compiler holds a table to the API's own, without the app loading that or its schemas. */
type Table<Names extends RouteName> = { [Name in Names]: `${Route<Name>['method']} ${Route<Name>['path']}` };

/** A property that must be given only if its type has something required in it. */
type Part<Key extends string, Value> = undefined extends Value
  ? unknown
  : object extends Value
    ? { [_ in Key]?: Value }
    : { [_ in Key]: Value };

/** `id` is whatever the path has a placeholder for. */
type Address<Name extends RouteName> = Part<'query', QueryOf<Name>> &
  (Route<Name>['path'] extends `${string}{${string}` ? { id: string } : unknown);

type Input<Name extends RouteName> = Address<Name> &
  Part<'body', BodyOf<Name>> &
  (Route<Name> extends { stream: 'upload' } ? { file: File } : unknown) &
  Pick<Outgoing, 'signal' | 'idempotencyKey' | 'signedOutIsFine'>;

type Arguments<Value> = object extends Value ? [input?: Value] : [input: Value];

export interface Api<Names extends RouteName> {
  /** Rejects with an `ApiProblem`. */
  <Name extends Names>(name: Name, ...input: Arguments<Input<Name>>): Promise<ResponseOf<Name>>;
  /** For a link to a download, or a stream of events. */
  url<Name extends Names>(name: Name, ...address: Arguments<Address<Name>>): string;
}

type AnyInput = Partial<Outgoing> & { id?: string; query?: Record<string, string | number | boolean | undefined> };

/**
 * The calls that a feature makes.
 *
 *     export const api = defineApi({ getTask: 'GET /tasks/{key}' });
 *     const task = await api('getTask', { id: key });
 */
export function defineApi<Names extends RouteName>(table: Table<Names>): Api<Names> {
  const resolve = (name: Names, { id = '', query = {} }: AnyInput = {}): { method: string; url: string } => {
    const [method = '', path = ''] = table[name].split(' ');
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const search = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
    const filled = path.replace(/\{\w+\}/, () => encodeURIComponent(id));
    return { method, url: `/v1/namespaces/${NAMESPACE}${filled}${search && `?${search}`}` };
  };
  const call = (name: Names, input?: AnyInput): Promise<unknown> => send({ ...input, ...resolve(name, input) });
  const url = (name: Names, address?: AnyInput): string => resolve(name, address).url;
  return Object.assign(call, { url }) as Api<Names>;
}
