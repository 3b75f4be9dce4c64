import { defineMessages } from '../../../shared/i18n/catalogue.ts';

export const t = defineMessages('problems', {
  count:
    '{errors, plural, =0 {} one {# error} other {# errors}}{both, select, true {, } other {}}{warnings, plural, =0 {} one {# warning} other {# warnings}}',
  severity: '{severity, select, error {Error} other {Warning}}',
  checking: 'Checking…',
  clean: 'No problems',
  cleanHint: 'These are the checks that a deployment makes.',
  cleanHere: 'No problems in this file.',
  blocks: 'Errors stop a deployment. Warnings do not.',
  thisFile: 'Problems in this file',
  inFile: 'Problems in {name}',
  quoted: '“{name}”',
  line: 'Line {line}',
  showAll: 'Show all {count}',
  failed: 'The files could not be checked',
  notLoaded: 'The checks did not load. Check your connection, or reload the page.',
  tryAgain: 'Try again',

  NO_EXECUTABLE_PROCESS: 'Make the one that should run executable, in its properties.',
  NOT_EXECUTABLE: 'If it should run here, make it executable in its properties.',
  NO_JOB_TYPE: 'Give it a job type.',
  NO_IMPLEMENTATION: 'Say in its properties what it runs.',
  NO_LOOP_SOURCE: 'Give it a collection or a number of runs.',
  NOT_FEEL: 'Write it in FEEL, or give it a job type.',
  NO_CORRELATION_KEY: 'To publish to it by key, give the message a correlation key.',
  TASK_WITHOUT_ASSIGNEE: 'Give it an assignee or candidates.',
  RETRIES_WITHOUT_DEADLINE: 'Give it a time-out for all its attempts, or an interrupting timer that covers it.',
});
