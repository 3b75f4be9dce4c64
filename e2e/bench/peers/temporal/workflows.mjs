import { proxyActivities } from '@temporalio/workflow';

const { job } = proxyActivities({ startToCloseTimeout: '1 minute' });

export async function threeJobs(input) {
  const variables = { ...input };
  for (const step of [1, 2, 3]) Object.assign(variables, await job(step, variables));
  return variables;
}
