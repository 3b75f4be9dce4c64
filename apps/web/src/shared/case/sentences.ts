import type { TimelineEntry, Who } from '@millrace/api';
import { t } from './messages.ts';

export const nameOf = (who: Who): string =>
  who.for ? t('onBehalfLabel', { name: who.name, other: who.for.name }) : who.name;

const subjectOf = (who: Who): string => (who.for ? t('onBehalf', { name: who.name, other: who.for.name }) : who.name);

/** What happened, and apart from it someone's own words about it. */
export function describe({ kind, step, by, to, note }: TimelineEntry): { sentence: string; quote?: string } {
  if (kind === 'ended') return { sentence: t('ended', { status: note?.toLowerCase().replaceAll('_', '') }) };
  const isAnswer = kind === 'decided' && note !== null;
  const isInSentence = isAnswer || kind === 'askedAgain' || kind === 'wentOnLapsed';
  const sentence = t(isAnswer ? 'answered' : kind, {
    step: step ? t('step', { name: step }) : t('unnamedStep'),
    hasWho: by !== null,
    who: by && subjectOf(by),
    hasTo: to !== null,
    to: to?.name,
    note,
  });
  return { sentence, quote: isInSentence ? undefined : (note ?? undefined) };
}
