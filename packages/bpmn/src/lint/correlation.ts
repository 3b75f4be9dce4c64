import { quote } from '../quote.ts';
import { nothing } from '../read/expressions.ts';
import { eachNode, isProcessStart, type Rule, triggersOf } from './rule.ts';

export const correlationKeys: Rule = eachNode((node, source, draft) => {
  if (isProcessStart(node, draft)) return;
  for (const trigger of triggersOf(node)) {
    // A message that could not be read has been reported already.
    if (trigger.kind !== 'message' || trigger.name === nothing()) continue;
    if (trigger.correlationKey === undefined) {
      if (trigger.update) continue;
      const cause =
        'waits for a message that has no correlation key, so only its workflow id can single this instance out.';
      const mend = 'To publish to it by key, add <zeebe:subscription correlationKey="=orderId" /> to the message.';
      source.report('NO_CORRELATION_KEY', `${cause} ${mend}`);
    } else if (typeof trigger.correlationKey === 'string') {
      const cause = `has the text ${quote(trigger.correlationKey)} as its correlation key, the same in every instance.`;
      source.report('CONSTANT_CORRELATION_KEY', `${cause} To use a variable, put = before its name.`);
    }
  }
});
