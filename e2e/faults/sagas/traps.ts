// The moments at which a connection is lost. Each asks `strike` what to do then.
import type { Fate, Trap } from './link.ts';
import { SAGA_PREFIX } from './saga.ts';

export type Strike = () => Fate | undefined;

const COMMIT = /COMMIT(?!TED)/;
/** The tags with which PostgreSQL reports a statement as done. */
const COMMITTED = 'COMMIT\0';
const INSERTED = /INSERT 0 [1-9]/;
const WRITING_CALL = /^POST \S+\/(?:workflows|workflows:start|messages|jobs:complete|jobs:activate) /;

/** A transaction about a saga has done its work, and its COMMIT does not reach the database. */
export const beforeCommit =
  (strike: Strike): Trap =>
  () => {
    let isAboutSaga = false;
    return (bytes, direction) => {
      if (direction === 'reply') return undefined;
      const text = bytes.toString('latin1');
      isAboutSaga ||= text.includes(SAGA_PREFIX);
      if (!isAboutSaga || !COMMIT.test(text)) return undefined;
      isAboutSaga = false;
      return strike();
    };
  };

/** The database has committed rows, and the node does not hear of it. */
export const afterCommit =
  (strike: Strike): Trap =>
  () => {
    let hasWritten = false;
    return (bytes, direction) => {
      if (direction === 'request') return undefined;
      const text = bytes.toString('latin1');
      hasWritten ||= INSERTED.test(text);
      if (!hasWritten || !text.includes(COMMITTED)) return undefined;
      hasWritten = false;
      return strike();
    };
  };

/** A node has carried out a start, a message, a completion or a poll, and the client does not hear of it. */
export const afterAnswer =
  (strike: Strike): Trap =>
  () => {
    let isWriting = false;
    return (bytes, direction) => {
      const head = bytes.toString('latin1', 0, 200);
      if (direction === 'request' && /^(?:GET|POST) /.test(head)) isWriting = WRITING_CALL.test(head);
      return direction === 'reply' && isWriting && head.startsWith('HTTP/1.1 20') ? strike() : undefined;
    };
  };
