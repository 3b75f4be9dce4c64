import { type Cluster, startCluster } from '../../scripts/postgres/cluster.mjs';

/** Starts the run's PostgreSQL. Its address reaches the specs, and the processes that they start, by the environment. */
export default async function setUp(): Promise<Cluster['stop']> {
  const cluster = await startCluster();
  process.env.MILLRACE_TEST_CLUSTER_URL = cluster.url;
  return cluster.stop;
}
