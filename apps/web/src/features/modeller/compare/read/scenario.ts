import { parse } from 'yaml';
import { baseNameOf } from '../../workspace/files.ts';
import { t } from '../messages.ts';
import { canonical, isRecord, jsonProperty, leavesOf } from './json-properties.ts';
import type { Part, Property } from './part.ts';

const UNORDERED = new Set(['active', 'absent', 'incidents']);
const SUBJECTS = ['element', 'process', 'message', 'signal'];

function settingsOf(value: unknown, action = ''): Property[] {
  return [...leavesOf(value)].map(([path, leaf]) => {
    const isSet = action === 'expect' && path.length === 1 && UNORDERED.has(path[0] ?? '') && Array.isArray(leaf);
    return jsonProperty(path, path.join(' › ') || action, isSet ? leaf.map(String).sort() : leaf);
  });
}

function stepParts(steps: unknown[]): Part[] {
  const read = steps.map((step) => {
    const entries = isRecord(step) ? Object.entries(step) : [];
    const [action, fields] = (entries.length === 1 && entries[0]) || ['', step];
    const subject = isRecord(fields)
      ? SUBJECTS.map((name) => fields[name]).find((each) => typeof each === 'string')
      : '';
    const properties = settingsOf(fields, action);
    const content = canonical([action, Object.fromEntries(properties.map(({ key, value }) => [key, value]))]);
    return { action, summary: [action, subject].filter(Boolean).join(' '), properties, content };
  });
  return read.map(({ action, summary, properties, content }, index) => {
    const [previous, next] = [read[index - 1]?.content, read[index + 1]?.content];
    return {
      key: `step ${index}`,
      title: t('step', { number: index + 1, action: summary }),
      type: t('stepType'),
      // Steps have no ids and often repeat, so their neighbours tell them apart.
      likeness: [
        `${previous} ${content} ${next}`,
        `${previous} ${content}`,
        `${content} ${next}`,
        content,
        `${previous} ${action}`,
        summary,
      ],
      properties,
      place: { owner: 'scenario', list: 'steps', label: t('place') },
    };
  });
}

export function scenarioParts(yaml: string): Part[] {
  const root: unknown = parse(yaml, { schema: 'core', logLevel: 'error', prettyErrors: false });
  if (!isRecord(root)) throw new Error(t('notAScenario'));
  const { steps, deploy, ...rest } = root;
  const files = Array.isArray(deploy) ? deploy.map((path) => baseNameOf(String(path))) : undefined;
  const unlisted = { ...(!files && deploy ? { deploy } : {}), ...(!Array.isArray(steps) && steps ? { steps } : {}) };
  const properties: Property[] = [
    ...settingsOf({ ...rest, ...unlisted }).filter(({ label }) => label !== ''),
    ...(files ?? []).map((name): Property => {
      return { key: `deploy ${name}`, label: t('deploys', { name }), value: '', wording: 'flag' };
    }),
  ];
  const whole = { key: 'scenario', title: t('wholeScenario'), type: t('scenario'), likeness: ['scenario'], properties };
  return [whole, ...stepParts(Array.isArray(steps) ? steps : [])];
}
