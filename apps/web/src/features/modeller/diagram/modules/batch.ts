import type { Services } from '../model/types.ts';

function batchOn(commandStack: Services['commandStack']): Services['batch'] {
  commandStack.register('app.batch', { preExecute: ({ change }: { change: () => void }) => change() });
  return (change) => commandStack.execute('app.batch', { change });
}

export const batchModule = { batch: ['factory', ['commandStack', batchOn]] };
