// What the benchmarks of this folder share: a server with a worker, and the most that it does.
import { measure } from '../support/load.mjs';
import { figure, progress } from '../support/report.mjs';
import { withServer } from '../support/server.mjs';
import { checkCompleted, withWorker } from '../three-jobs/millrace.mjs';

const IN_FLIGHT = 1024;

/**
 * Lends a warm server, with `run` for one three-jobs instance and the `capacity` that was just measured. At the end the
 * database must hold every instance that `run` saw end.
 */
export function withWarmServer(database, { warmUpSeconds, seconds }, use) {
  return withServer(database, (server) =>
    withWorker(server.millrace, IN_FLIGHT, async (runOne) => {
      const pids = { server: server.pid, postgres: database.pid };
      const run = async (ref, client) => {
        await runOne(ref, client);
        database.completed = (database.completed ?? 0) + 1;
      };
      await measure({ run, concurrency: IN_FLIGHT, seconds: warmUpSeconds, pids });
      const measureCapacity = () => measure({ run, concurrency: IN_FLIGHT, seconds, pids });
      const capacity = await measureCapacity();
      progress(`capacity: ${figure(capacity.perSecond)} a second`);
      const result = await use({ ...server, run, pids, capacity, measureCapacity });
      await checkCompleted(database, database.completed);
      return result;
    }),
  );
}

export const withNewWarmServer = ({ postgres, settings }, use) =>
  postgres.withDatabase((database) => withWarmServer(database, settings, (server) => use(server, database)));
