import type { Move, TaskFacts } from '../snapshot.ts';

/** The first of these who may do the task. A group gets a member who is named after it. */
export function someoneFor({ assignee, users, groups, excluded }: TaskFacts): string {
  const named = assignee ?? users.find((user) => !excluded.includes(user));
  if (named !== undefined) return named;
  const stem = `${groups[0] ?? 'group'}-member`;
  let name = stem;
  for (let number = 2; excluded.includes(name); number++) name = `${stem}-${number}`;
  return name;
}

export function peopleIn(moves: Move[]): string[] {
  return moves.flatMap((move) =>
    move.kind === 'start' ? (move.by ?? []) : move.kind === 'complete' ? (move.person?.by ?? []) : [],
  );
}

export const audienceOf = ({ assignee, users, groups }: TaskFacts): string[] =>
  assignee === undefined ? [...users, ...groups] : [assignee];
