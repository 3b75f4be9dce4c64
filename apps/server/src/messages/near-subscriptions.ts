import type { NearSubscription } from '@millrace/api';
import { inEachPartition } from '../database/citus/each-partition.ts';
import type { Bind } from '../database/query.ts';
import { statement, type Sql } from '../database/sql.ts';
import { splitKey } from '../storage/keys.ts';
import { distinct, groupBy } from '../support/collections.ts';
import { charactersOf, isWithinTypos, looseKey, looseName } from '../support/likeness.ts';

// Every statement here is a bounded number of steps in one index, so the number of subscriptions does not matter.

interface Address {
  name: string;
  correlationKey: string;
}

interface Found extends Address {
  key: string;
  elementId: string;
  created_at: Date;
}

const MAX_NEAREST = 5;
const MAX_NAMES = 1000;
const MAX_SIMILAR_NAMES = 20;
/** Different characters tried at one place of a key. */
const MAX_BRANCHES = 64;

/** `waiting` is the table of subscriptions, with the beginning of its conditions. */
const lookUp = <Row>(sql: Sql, namespaceId: number, textOf: (waiting: string, bind: Bind) => string): Promise<Row[]> =>
  inEachPartition(sql, namespaceId, (bind, isHere) =>
    textOf(`subscription WHERE ${isHere} AND channel = 'message' AND namespace_id = ${bind(namespaceId)}`, bind),
  );

const namesIn = (waiting: string): string => `
  WITH RECURSIVE walk (name) AS (
    (SELECT loose_name FROM ${waiting} ORDER BY loose_name LIMIT 1)
    UNION ALL
    SELECT (SELECT loose_name FROM ${waiting} AND loose_name > walk.name ORDER BY loose_name LIMIT 1)
    FROM walk WHERE walk.name IS NOT NULL
  ) SELECT name FROM walk WHERE name IS NOT NULL LIMIT ${MAX_NAMES}`;

/** For each beginning of the key, the characters that some waiting key goes on with. It leaps from each to the next. */
function branchesIn(waiting: string, name: string, key: string): string {
  const keyAfter = (bound: string): string =>
    `(SELECT loose_key FROM ${waiting} AND loose_name = ${name} AND loose_key > ${bound} ORDER BY loose_key LIMIT 1)`;
  return `
    WITH RECURSIVE walk (place, found, step) AS (
      SELECT place, ${keyAfter(`left(${key}, place)`)}, 1 FROM generate_series(0, length(${key}::text)) place
      UNION ALL
      SELECT place, ${keyAfter('left(found, place + 1) || chr(1114111)')}, step + 1
      FROM walk WHERE starts_with(found, left(${key}, place)) AND step < ${MAX_BRANCHES}
    ) SELECT place, substr(found, place + 1, 1) AS character FROM walk WHERE starts_with(found, left(${key}, place))`;
}

/** The guesses are tried in order, until there is enough to choose from. */
const guessedIn = (waiting: string, [names, keys]: string[]): string => `
  SELECT found.* FROM unnest(${names}::text[], ${keys}::text[]) guess (guessed_name, guessed_key), LATERAL (
    SELECT key, name, correlation_key AS "correlationKey", element_id AS "elementId", created_at
    FROM ${waiting} AND loose_name = guessed_name AND loose_key = guessed_key LIMIT ${MAX_NEAREST}
  ) found LIMIT ${MAX_NEAREST * 10}`;

const WORKFLOW_IDS = statement<{ key: string; workflowId: string; workflowType: string }>(
  'SELECT key, workflow_id AS "workflowId", workflow_type AS "workflowType" FROM instance WHERE partition = $1 AND key = ANY($2::bigint[])',
);

/** The loose names of the messages that anything in the namespace waits for. */
export const awaitedNames = async (sql: Sql, namespaceId: number): Promise<string[]> =>
  distinct((await lookUp<{ name: string }>(sql, namespaceId, namesIn)).map(({ name }) => name));

/** The keys one typo away that could be waiting. */
async function misspellings(sql: Sql, namespaceId: number, name: string, key: string): Promise<string[]> {
  const characters = charactersOf(key);
  const spliced = (place: number, removed: number, added: string): string =>
    characters.slice(0, place).join('') + added + characters.slice(place + removed).join('');
  const branches = await lookUp<{ place: number; character: string }>(sql, namespaceId, (waiting, bind) =>
    branchesIn(waiting, bind(name), bind(key)),
  );
  return distinct([
    ...characters.map((character, place) => spliced(place, 2, (characters[place + 1] ?? '') + character)),
    ...characters.map((_, place) => spliced(place, 1, '')),
    ...branches.flatMap(({ place, character }) => [spliced(place, 0, character), spliced(place, 1, character)]),
  ]).filter((other) => other !== key);
}

function differenceOf(message: Address, { name, correlationKey }: Address): NearSubscription['differsIn'] {
  if (name === message.name) return correlationKey === message.correlationKey ? 'nothing' : 'key';
  return correlationKey === message.correlationKey ? 'name' : 'both';
}

/** A typo is further off than another way of writing the same thing, and one in a key often names someone else. */
function distanceOf(message: Address, { name, correlationKey: key }: Address): number {
  const ofName = looseName(name) === looseName(message.name) ? Number(name !== message.name) : 3;
  return ofName + (looseKey(key) === looseKey(message.correlationKey) ? Number(key !== message.correlationKey) : 5);
}

/** The waiting subscriptions that a message most nearly matches, nearest first. */
export async function nearestTo(
  sql: Sql,
  namespaceId: number,
  names: string[],
  message: Address,
): Promise<NearSubscription[]> {
  const [name, key] = [looseName(message.name), looseKey(message.correlationKey)];
  const similarNames = names.filter((other) => other !== name && isWithinTypos(name, other, name.length < 6 ? 1 : 2));
  const guesses = [
    ...[name, ...similarNames.slice(0, MAX_SIMILAR_NAMES)].map((other) => [other, key]),
    ...(await misspellings(sql, namespaceId, name, key)).map((other) => [name, other]),
  ];
  const columns = [0, 1].map((column) => guesses.map((guess) => guess[column]));
  const guessed = await lookUp<Found>(sql, namespaceId, (waiting, bind) => guessedIn(waiting, columns.map(bind)));
  const nearest = guessed
    .sort((one, other) => distanceOf(message, one) - distanceOf(message, other))
    .slice(0, MAX_NEAREST)
    .map((found) => ({ ...found, ...splitKey(found.key) }));

  const owners = new Map<string, Pick<NearSubscription, 'workflowId' | 'workflowType'>>();
  for (const [partition, some] of groupBy(nearest, (found) => found.partition)) {
    const keys = some.map(({ instanceKey }) => instanceKey);
    for (const { key: instanceKey, ...owner } of await sql.run(WORKFLOW_IDS, partition, keys))
      owners.set(instanceKey, owner);
  }
  return nearest.flatMap((found) => {
    const owner = owners.get(found.instanceKey);
    if (!owner) return [];
    return {
      key: found.key,
      name: found.name,
      correlationKey: found.correlationKey,
      differsIn: differenceOf(message, found),
      ...owner,
      executionId: found.instanceKey,
      elementId: found.elementId,
      since: found.created_at.toISOString(),
    };
  });
}
