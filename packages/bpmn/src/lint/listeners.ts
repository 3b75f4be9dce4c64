import { catches, eachNode, type Rule } from './rule.ts';

export const idleListeners: Rule = eachNode((node, source) => {
  if (node.kind === 'eventBasedGateway' && node.endListeners.length > 0) {
    source.report('NO_EFFECT', 'has an end listener, which is not run. Put a start listener on each of its events.');
  }
  const hasListeners = node.startListeners.length + node.endListeners.length > 0;
  if (node.kind === 'boundaryEvent' && catches(node, 'compensation') && hasListeners) {
    source.report('NO_EFFECT', 'has a listener, which is not run. Put it on the compensation handler.');
  }
});
