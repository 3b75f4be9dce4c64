import pg from 'pg';
import { expect, it } from 'vitest';
import { hostsOf } from './hosts.ts';

const read = (url: string) =>
  hostsOf(url, 'DATABASE_URL').map(({ name, config }) => {
    const { host, port, user, password, database } = new pg.Client(config);
    return { name, host, port, user, password, database };
  });

it('gives every host the same user, password, database and parameters', () => {
  const url = 'postgresql://app:a,b%2Fc@d@one:5433,two:5432,[::1]:6432,one:5433/orders?sslmode=no-verify';
  const same = { user: 'app', password: 'a,b/c@d', database: 'orders' };
  expect(read(url)).toEqual([
    { name: 'one:5433', host: 'one', port: 5433, ...same },
    { name: 'two:5432', host: 'two', port: 5432, ...same },
    { name: '[::1]:6432', host: '::1', port: 6432, ...same },
  ]);
  for (const { config } of hostsOf(url, '')) expect(new pg.Client(config).ssl).toEqual({ rejectUnauthorized: false });
});

it.each(['postgres://app@/orders?host=/run/postgresql', 'postgres://app@%2Frun%2Fpostgresql/orders'])(
  'reads the socket of %s',
  (url) => expect(read(url)).toMatchObject([{ host: '/run/postgresql', user: 'app', database: 'orders' }]),
);

it.each([
  'mysql://app:secret@one/orders',
  'postgres://app:secret@one,,two/orders',
  'postgres://app:secret@one,/orders',
  'postgres://app:secret@one,:5433/orders',
  'postgres://app:secret@one:70000/orders',
  'postgres://app:secret@one:port/orders',
  'postgres://app:secret@one, two/orders',
  'postgres://app:secret@one,two/orders?port=5433',
  'postgres://app:secret#1@one/orders',
  'postgres://app:1/secret@one/orders',
])('refuses %s, and does not repeat the password', (url) => {
  expect(() => hostsOf(url, 'DATABASE_URL')).toThrow(/^DATABASE_URL (?!.*secret)/);
});
