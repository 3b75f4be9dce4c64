import type { Binding } from '@millrace/bpmn';
import { Fault } from '../run/incidents.ts';

export function notDeployed(
  elementId: string,
  what: 'process' | 'decision' | 'form',
  id: string,
  binding: Binding,
): Fault {
  const code = `${what.toUpperCase()}_NOT_FOUND`;
  const calls = `"${elementId}" ${what === 'form' ? 'shows' : 'calls'} the ${what} "${id}"`;
  switch (binding.kind) {
    case 'latest':
      return new Fault(code, `${calls}, which is not deployed. Deploy it and retry.`);
    case 'versionTag':
      return new Fault(
        code,
        `${calls} with the version tag "${binding.tag}", which is not deployed. Deploy it and retry.`,
      );
    case 'deployment':
      return new Fault(
        code,
        `${calls} from its own deployment, which does not have it. ` +
          `Deploy the two together for new instances, and ${what === 'form' ? 'start this case anew' : 'complete this step by hand'}.`,
      );
  }
}
