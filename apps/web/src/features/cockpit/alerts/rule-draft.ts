import type { AlertChannel, AlertCondition, AlertRule, NewAlertRule } from '@millrace/api';

/** A rule as it is typed. It keeps the fields of every condition, so that trying another loses nothing. */
export interface RuleDraft {
  name: string;
  when: AlertCondition['type'];
  workflowType: string;
  jobType: string;
  time: string;
  percent: string;
  minInstances: string;
  channel: AlertChannel['type'];
  to: string;
  url: string;
  quietFor: string;
}

export const BLANK: RuleDraft = {
  name: '',
  when: 'parked',
  workflowType: '',
  jobType: '',
  time: '15m',
  percent: '10',
  minInstances: '10',
  channel: 'email',
  to: '',
  url: '',
  quietFor: '1m',
};

export const isAboutJobs = (type: AlertCondition['type']): boolean => type === 'noWorker' || type === 'longWait';

export function draftOf({ name, condition, channel, quietFor }: AlertRule): RuleDraft {
  return {
    ...BLANK,
    name,
    when: condition.type,
    ...('workflowType' in condition && { workflowType: condition.workflowType ?? '' }),
    ...('jobType' in condition && { jobType: condition.jobType ?? '' }),
    ...('for' in condition && { time: condition.for }),
    ...(condition.type === 'failureShare' && {
      time: condition.within,
      percent: String(condition.percent),
      minInstances: String(condition.minInstances ?? BLANK.minInstances),
    }),
    channel: channel.type,
    ...(channel.type === 'email' ? { to: channel.to.join(', ') } : { url: channel.url }),
    quietFor,
  };
}

function conditionOf(draft: RuleDraft): AlertCondition {
  const { when: type } = draft;
  const [workflowType, time] = [draft.workflowType.trim() || undefined, draft.time.trim()];
  switch (type) {
    case 'parked':
    case 'pastTarget':
      return { type, workflowType };
    case 'parkedTooLong':
      return { type, workflowType, for: time };
    case 'failureShare':
      return {
        type,
        workflowType,
        within: time,
        percent: Number(draft.percent),
        minInstances: Number(draft.minInstances),
      };
    case 'noWorker':
    case 'longWait':
      return { type, jobType: draft.jobType.trim() || undefined, for: time };
  }
}

export const settingsOf = (draft: RuleDraft): Omit<NewAlertRule, 'reason'> => ({
  name: draft.name,
  condition: conditionOf(draft),
  channel:
    draft.channel === 'email'
      ? { type: 'email', to: draft.to.match(/[^\s,;]+/g) ?? [] }
      : { type: 'webhook', url: draft.url },
  quietFor: draft.quietFor.trim(),
});
