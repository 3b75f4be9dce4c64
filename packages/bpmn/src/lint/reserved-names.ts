import { isActivity } from '../model/nodes.ts';
import { FACTS_NAME } from '../model/people.ts';
import { eachNode, type Rule } from './rule.ts';

export const reservedNames: Rule = eachNode((node, source) => {
  const loop = isActivity(node) && node.loop?.kind === 'multiInstance' ? node.loop : undefined;
  const names = [
    ...[...node.inputs, ...node.outputs].map(({ target }) => target[0]),
    'resultVariable' in node ? node.resultVariable : undefined,
    loop?.inputElement,
    loop?.output?.collection,
  ];
  if (!names.includes(FACTS_NAME)) return;
  const cause = `sets a variable "${FACTS_NAME}", which no expression can read: that name says who started and who completed what.`;
  source.report('RESERVED_NAME', `${cause} Choose another name.`);
});
