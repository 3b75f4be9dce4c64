import { buildProcesses, jobOf, totalBackOffMs } from '@millrace/bpmn';
import { parseXml } from '@millrace/xml';
import type { ModdleElement } from '../../diagram/model/types.ts';
import { t } from '../messages.ts';
import { textOf } from '../settings/place.ts';
import { roughly } from './durations.ts';

const escaped = (text: string): string =>
  text.replace(/\p{Cc}/gu, ' ').replace(/["&<]/g, (mark) => `&#${mark.codePointAt(0)};`);

const tag = (name: string, element: ModdleElement | undefined, attributes: string): string =>
  `<${name} ${attributes.replace(/\w+/g, (each) => `${each}="${escaped(textOf(element, each))}"`)}/>`;

/** The settings go through the engine's reader, so that its defaults and limits are the ones that are described. */
export function describeRetries(
  definition: ModdleElement | undefined,
  retry: ModdleElement | undefined,
  timeouts: ModdleElement | undefined,
): string | undefined {
  const xml = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
      xmlns:z="http://camunda.org/schema/zeebe/1.0" xmlns:m="urn:millrace:bpmn:1">
    <process id="process" isExecutable="true"><serviceTask id="task"><extensionElements>
      ${tag('z:taskDefinition', definition, 'retries')}
      ${tag('m:retry', retry, 'maxAttempts initialInterval coefficient maxInterval jitter')}
      ${tag('m:timeouts', timeouts, 'scheduleToClose')}
    </extensionElements></serviceTask></process></definitions>`;
  const task = buildProcesses(parseXml(xml))[0]?.nodes.get('task');
  const job = task && jobOf(task);
  if (!job) return undefined;

  const { maxAttempts: attempts, jitter } = job.retry;
  if (typeof attempts !== 'number') return t('triesByFormula');
  if (attempts === 1) return t('triesOnce');
  const pausesMs = totalBackOffMs(job.retry, attempts - 1);
  const limitMs = job.timeouts.scheduleToCloseMs ?? Infinity;
  if (limitMs < pausesMs) return t('triesUntilLimit', { attempts, limit: roughly(limitMs) });
  return pausesMs === 0 ? t('triesAtOnce', { attempts }) : t('tries', { attempts, jitter, span: roughly(pausesMs) });
}
