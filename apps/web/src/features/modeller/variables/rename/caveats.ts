import { formatList } from '../../../../shared/i18n/format.ts';
import { Scope } from '../analysis/scope.ts';
import type { Step } from '../analysis/steps.ts';
import { t } from '../messages.ts';
import { nameOfStep } from '../wording.ts';
import type { Reach } from './reach.ts';

const MAX_NAMED = 5;

function listed(names: string[]): { names: string; count: number } {
  const distinct = [...new Set(names)].map((name) => t('quoted', { name }));
  const more = distinct.length - MAX_NAMED;
  const shown = more > 1 ? [...distinct.slice(0, MAX_NAMED), t('more', { count: more })] : distinct;
  return { names: formatList(shown), count: distinct.length };
}

/** What a rename cannot reach, in sentences. */
export function caveatsOf({
  knowledge: { analysis },
  variable,
  keys,
  processIds,
  spots,
  unreadableFiles,
}: Reach): string[] {
  const { name } = variable;
  const sees = ({ scopes }: Step): boolean =>
    keys.has(scopes.leaving.keyOf(name)) || keys.has(scopes.working.keyOf(name));
  const about = (key: Parameters<typeof t>[0], names: string[]): string[] =>
    names.length > 0 ? [t(key, { ...listed(names), name })] : [];
  const aboutSteps = (key: Parameters<typeof t>[0], steps: Step[]): string[] =>
    about(key, steps.filter(sees).map(nameOfStep));
  const blind = (kind: string): Step[] =>
    analysis.blind
      .filter((each) => each.kind === kind && (each.kind !== 'unreadable' || each.setting.text.value.includes(name)))
      .map(({ step }) => step);
  const shared = spots
    .map(({ mention }) => mention.setting.file)
    .filter(({ kind }) => kind === 'form' || kind === 'dmn');
  const isAtRoot = [...processIds].some((id) => keys.has(new Scope(id).keyOf(name)));
  const waits = ({ events }: Step): boolean =>
    events.some(({ kind, isThrown }) => !isThrown && /^(?:message|signal)$/.test(kind));
  return [
    ...aboutSteps('caveatUnreadable', blind('unreadable')),
    ...about(
      'caveatFiles',
      unreadableFiles.map((file) => file.name),
    ),
    ...aboutSteps(
      'caveatWorkers',
      analysis.steps.filter(({ hasJob }) => hasJob),
    ),
    ...aboutSteps('caveatSenders', analysis.steps.filter(waits)),
    ...aboutSteps('caveatOutside', [
      ...blind('form'),
      ...blind('decision'),
      ...analysis.calls.filter((step) => analysis.callsOutside(step) && analysis.passes(step, name)),
    ]),
    ...aboutSteps('caveatNextRun', blind('nextRun')),
    ...about(
      'caveatShared',
      shared.map((file) => file.name),
    ),
    ...(isAtRoot ? [t('caveatPrograms', { name })] : []),
    t('caveatRunning'),
  ];
}
