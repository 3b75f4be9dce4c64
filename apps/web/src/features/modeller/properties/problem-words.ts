/** A problem as it is worded beside its field, where there is no need to name the element or its XML. */
import type { ProblemCode } from '@millrace/bpmn';
import type { Problem } from '@millrace/xml';
import { defineMessages } from '../../../shared/i18n/catalogue.ts';

const WORDS = {
  NO_EXECUTABLE_PROCESS: 'Turn this on, or nothing in the file can run.',
  NOT_EXECUTABLE: 'While this is off, the process is neither checked nor run.',
  MISSING_VALUE: 'This is needed.',
  NO_JOB_TYPE: 'Give it a job type, or no worker can ask for it.',
  NO_IMPLEMENTATION: 'This is needed, or the step has nothing to do.',
  NO_LOOP_SOURCE: 'Give it a list, or a number of times.',
  FLOW_WITHOUT_CONDITION: 'With no condition, this path always applies.',
  NO_CORRELATION_KEY: 'Without this, a sender cannot say which case a message is for.',
  CONSTANT_CORRELATION_KEY: 'Plain text is the same in every case. Use a formula, such as orderId.',
  CATCH_WITHOUT_CODE: 'With no code, it catches every one.',
  AD_HOC_STARTS_NOTHING: 'Choose at least one, or it waits until it is told.',
  TASK_WITHOUT_ASSIGNEE: 'No one is named, so it goes to its owner group.',
  COMPENSABLE_WITHOUT_HANDLER: 'Nothing undoes it yet. Attach a compensation event, and connect that to a task.',
  RETRIES_WITHOUT_DEADLINE: 'It is retried with no overall limit. Set one here, or attach a timer.',
  RETRIES_OUTLAST_KEY: 'Retries can go on after the other system stops spotting repeats. Set a limit within that time.',
  CONTRADICTORY_TIMEOUTS: 'A wider limit is shorter than this one, and always comes first.',
  TARGET_NOT_IN_DEPLOYMENT: 'It is not among the files that are deployed with this diagram.',
  NOT_FEEL: 'Only FEEL runs. Write it as a formula, such as total > 100.',
  NO_START_EVENT: 'A request needs a plain start event. Draw one, or turn this off.',
  noTime: 'Say when it fires.',
  leftOver: 'A setting here has no effect. Remove it.',
} satisfies Partial<Record<ProblemCode | 'noTime' | 'leftOver', string>>;

const words = defineMessages('modeller.properties.problem', WORDS);

/** Up to the end of the part that says where the fault is. */
const WHERE = /^(?:[^"]|"[^"]*")*? has (?:"[^]*?" as|a wrong) \w+(?: of \w+:\w+)?(?:[.:]|, which is not valid FEEL\.) /;

const SUBJECT = /^[A-Z][a-z -]+ "[^"]*" /;

export function wordsAtField({ code, message }: Problem, key: string): string {
  if (key === 'unused') return words('leftOver');
  if (message.includes('has a timer with no time')) return words('noTime');
  return Object.hasOwn(WORDS, code)
    ? words(code as keyof typeof WORDS)
    : message.replace(WHERE, '').replace(SUBJECT, 'It ');
}
