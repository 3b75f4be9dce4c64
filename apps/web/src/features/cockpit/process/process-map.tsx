import { SegmentedControl } from '@mantine/core';
import type { ProcessFigures } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import { useMemo, useState, type ReactNode } from 'react';
import { tableClasses } from '../../../shared/ui/table.tsx';
import { CockpitDiagram, useDiagram, useNames } from '../diagram/index.ts';
import { heatMap, liveCounts } from './annotations.tsx';
import { VIEWS } from './heat.ts';
import { t } from './messages.ts';
import { usePlace } from './place.ts';
import classes from './process.module.css';
import { SelectedStep } from './steps.tsx';

/** Where most are parked, or else where most are. */
const busiestOf = ({ id, elements }: ProcessFigures): string[] =>
  elements
    .filter(({ kind, elementId }) => kind !== null && elementId !== id)
    .sort((one, other) => other.parked.count - one.parked.count || other.active.count - one.active.count)
    .slice(0, 1)
    .map(({ elementId }) => elementId);

/** The diagram, with live counts or a heat map. */
export function ProcessMap({ process }: { process: ProcessFigures }): ReactNode {
  const { id, version, latestVersion, elements, figures } = process;
  const [{ show, element }, go] = usePlace();
  const definition = { processId: id, version: version ?? latestVersion };
  const drawn = useDiagram(definition).data?.elements;
  const nameOf = useNames(definition);
  const annotations = useMemo(
    () => (show === 'now' ? liveCounts(elements, nameOf) : heatMap(elements, show, drawn ?? [])),
    [show, elements, nameOf, drawn],
  );
  // Chosen once, so that the view does not wander with the counts.
  const [landmarks] = useState(() => busiestOf(process));
  const selected = drawn?.find((one) => one.id === element)?.id;
  // Such as a cancel that cannot undo a step. The diagram has no shape to put these on.
  const parkedAsWhole = elements.find(({ elementId }) => elementId === id)?.parked.count ?? 0;
  return (
    <div className={classes.map}>
      <div className={classes.bar}>
        <SegmentedControl
          size="xs"
          aria-label={t('show')}
          data={VIEWS.map((view) => ({ value: view, label: t(view) }))}
          value={show}
          onChange={(chosen) => go({ show: VIEWS.find((view) => view === chosen) })}
        />
        <p>
          {t(`${show}.about`)} {version === null && latestVersion > 1 && t('drawnOn', { version: latestVersion })}{' '}
          {elements.some(({ kind, active }) => kind === null && active.count > 0) && t('elsewhere')}{' '}
          {show === 'now' && parkedAsWhole > 0 && t('parkedAsWhole', { count: parkedAsWhole })}
        </p>
        {figures.parked.count > 0 && (
          <Link to="/cockpit/incidents" search={{ process: id }} className={tableClasses.link}>
            {t('causes')}
          </Link>
        )}
      </div>
      <CockpitDiagram
        definition={definition}
        height="clamp(320px, 52vh, 620px)"
        {...annotations}
        landmarks={landmarks}
        selected={selected}
        onSelect={(chosen) => go({ element: chosen })}
      />
      <SelectedStep
        name={selected && nameOf(selected)}
        element={elements.find(({ elementId }) => elementId === selected)}
      />
    </div>
  );
}
