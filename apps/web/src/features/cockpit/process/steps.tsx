import type { ElementFigures } from '@millrace/api';
import type { ReactNode } from 'react';
import { formatNumber } from '../../../shared/i18n/format.ts';
import { Section } from '../../../shared/ui/section.tsx';
import { Table, tableClasses } from '../../../shared/ui/table.tsx';
import { formatSpan } from '../figures/format.ts';
import { FigureLink } from '../figures/links.tsx';
import { t as figure } from '../figures/messages.ts';
import { t } from './messages.ts';
import classes from './process.module.css';

const FACTS = ['active', 'parked', 'visits', 'mean', 'longest'] as const;

function Fact({ name, element }: { name: (typeof FACTS)[number]; element: ElementFigures }): ReactNode {
  if (name === 'active') return <FigureLink figure={element.active} name={t(name)} />;
  if (name === 'parked') return <FigureLink figure={element.parked} name={t(name)} alarm="danger" />;
  if (name === 'visits') return formatNumber(element.visits);
  return element.duration ? formatSpan(element.duration[`${name}Ms`]) : figure('none');
}

/** Under the diagram. `name` is absent while nothing is selected, and `element` if nothing has been there. */
export function SelectedStep({ name, element }: { name?: string; element?: ElementFigures }): ReactNode {
  return (
    <section className={classes.selected} aria-label={t('selected')}>
      {name === undefined ? t('selectHint') : <b>{name}</b>}
      {name !== undefined && !element && t('untouched')}
      {element &&
        FACTS.map((fact) => (
          <span key={fact}>
            {t(fact)}{' '}
            <b>
              <Fact name={fact} element={element} />
            </b>
          </span>
        ))}
    </section>
  );
}

/** All that the diagram can show, in words, and the steps that it cannot. */
export function Steps({ elements }: { elements: ElementFigures[] }): ReactNode {
  // Of another version, only where instances are now: nothing tells its flows from its steps.
  const steps = elements.filter(({ kind, active, parked }) =>
    kind === null ? active.count + parked.count > 0 : kind !== 'sequenceFlow',
  );
  if (steps.length === 0) return null;
  const columns = [{ title: t('step'), width: '30%' }, ...FACTS.map((fact) => ({ title: t(fact) }))];
  return (
    <div className={classes.steps}>
      <Section title={t('steps')}>
        <Table label={t('steps')} columns={columns} hasKeys={false}>
          {steps.map((element) => (
            <tr key={element.elementId}>
              <th scope="row">
                <span className={tableClasses.name}>{element.name ?? element.elementId}</span>
                {element.kind === null && <div className={tableClasses.quiet}>{t('otherVersion')}</div>}
              </th>
              {FACTS.map((fact) => (
                <td key={fact} data-label={t(fact)}>
                  <Fact name={fact} element={element} />
                </td>
              ))}
            </tr>
          ))}
        </Table>
      </Section>
    </div>
  );
}
