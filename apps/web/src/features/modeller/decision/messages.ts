import { defineMessages } from '../../../shared/i18n/catalogue.ts';

export const t = defineMessages('decisionEditor', {
  editor: 'Decision editor',
  view: 'View',
  diagram: 'Requirements diagram',
  notDmn: 'It is not DMN: its root is "{name}" in the namespace "{namespace}".',
  readOnly:
    'This file is read-only here, because the editor would drop or change part of it: {losses}. It runs as it is.',
  loss: '{title}: {detail}',
  moreLosses: '{count, number} more',
  asText: 'Edit as text',
  upgraded: 'This is a DMN 1.1 file. Your first change saves it as DMN 1.3, which decides the same.',
  cannotDraw: 'The editor cannot draw this part. {reason}',
  rule: 'Rule {number, number}',
  cell: 'Rule {number, number}, {column}',

  tryIt: 'Try the decision',
  decision: 'Decision',
  noDecision: 'There is no decision to try yet. Add one on the diagram.',
  noInputs: 'It reads no variables.',
  notSet: 'Not set',
  yes: 'Yes',
  no: 'No',
  notANumber: 'Enter a number, such as 12.5.',
  notAValue: "Enter a value, such as 12, \"text\", [1, 2] or '{'total: 5'}'.",
  example: 'Such as {example}',
  anyValue: 'Any value',
  clear: 'Clear',
  result: 'Result',
  waiting: 'Enter sample input to see the result and the rules that match.',
  matched: '{count, plural, =0 {No rule matches.} one {Rule {rules} matches.} other {Rules {rules} match.}}',
  matchedMark: 'matches',
});
