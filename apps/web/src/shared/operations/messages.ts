import { defineMessages } from '../i18n/catalogue.ts';

export const t = defineMessages('operations', {
  why: 'Why',
  what: 'What',
  which: 'Which',
  filter: 'Filter',
  frozen:
    'The list was frozen when it was proposed. An instance that no longer matches when its turn comes is left alone.',
  share: '{count, number} of “{name}”, version {version}',
  moreShares: 'and {count, number} more, of other versions',
  howFast: 'How fast',
  rate: 'At most {rate, number} a second, so {time} or more',
  rateOnly: 'At most {rate, number} a second',

  'action.resolve':
    '{how, select, retry {Try the failed step again.} complete {Mark the failed step as done, without running it.} other {Throw an error from the failed step.}}',
  'action.modify': 'Change variables or tokens.',
  'action.fireTimer': 'Fire a timer now.',
  'action.rescheduleTimer': 'Give a timer another due time.',
  'action.signal': 'Send a message.',
  'action.cancel': 'Stop the open work, and undo what was done. This cannot be taken back.',
  'action.terminate': 'End each instance at once. Nothing is undone, and this cannot be taken back.',
  'action.reset': 'End each instance, and run it again from an earlier point.',
  'action.migrate': 'Move each instance to another version of its process.',
  field:
    '{name, select, elementId {At the element} cause {Only with the cause} key {Only the key} scope {In the scope} within {Within the visit} despite {Overriding the guards of} dueAt {Due at} dueIn {Due in} delayBy {Later by} toEvent {Back to event} toElement {Back to} code {Error code} effect {The effect in doubt is} variables {Set variables} activate {Add a token at} terminate {Remove the tokens at} name {Message} input {With variables} version {To version} mapping {Mapping} other {{name}}}',
  cause: 'That cause is at “{elementName}”: {message}',
  pair: '{name} = {value}',
  mapped: '{from} → {to}',

  dryRun: 'Dry run',
  allWork:
    '{count, plural, one {It would work on the instance that was tried.} other {It would work on all # instances that were tried.}}',
  someFail: 'It would not work on {failing, number} of the {count, number} tried. Such instances are left alone.',
  noneLeft: 'No instance is left to try it on.',
  andOthers: '{count, plural, =0 {{id}} one {{id} and # other} other {{id} and # others}}:',
  'steps.repeatedEffects': 'In {count, number} of those tried, {steps} would run again.',
  'steps.inDoubt': 'In {count, number} of those tried, it would be left in doubt whether {steps} took effect.',
  'steps.parkedAt': '{count, number} of those tried would be parked afterwards, at {steps}.',
  quoted: '“{name}”',

  approve: 'Approve',
  reject: 'Reject',
  rejectTitle: 'Reject this operation',
  reason: 'Reason',
  reasonHint: 'The proposer sees it, and it is kept in the audit log.',
  approved: 'Approved. It is running now.',
  rejected: 'Rejected. No instance was changed.',
  'own.proposer': 'You proposed this, so you cannot approve it. It is in the inbox of the other operators.',
  'own.keyMaker':
    'You made the key that proposed this, so you cannot approve it. It is in the inbox of the other operators.',
  'own.substitute':
    'You stand in for the proposer, or did so then, so you cannot approve this. It is in the inbox of the other operators.',
});
