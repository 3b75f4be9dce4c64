/**
 * DMN 1.1 to 1.5: reading, checking and evaluation.
 *
 *     const { decisions, problems } = readDmn(parseXml(decodeText(bytes)));
 *     decisions[0].evaluate({ variable: (name) => variables.get(name), now }); // { ok: true, result, trace, warnings }
 */
export type { Decision, DecisionEvaluation, EvaluatedDecision } from './decision.ts';
export { dialectOf, isDmn } from './model/namespaces.ts';
export { readDmn } from './read-dmn.ts';
