import { useId, useState, type PointerEvent, type ReactNode } from 'react';
import { formatList, formatNumber } from '../../../shared/i18n/format.ts';
import classes from './chart.module.css';
import { formatSpan, formatStep, formatTick } from './format.ts';
import { FigureLink } from './links.tsx';
import { t } from './messages.ts';
import { topFor, topForDuration } from './scale.ts';
import { highestOf, type Report, type Series } from './series.ts';

const UNITS = {
  count: { format: formatNumber, top: topFor },
  duration: { format: formatSpan, top: topForDuration },
};

interface ChartProps {
  title: string;
  report: Report;
  series: Series[];
  unit?: keyof typeof UNITS;
}

function Column({ series, step, top }: { series: Series[]; step: number; top: number }): ReactNode {
  return series.map(({ name, look, values }) => {
    const value = values[step];
    if (!value) return null;
    return (
      <i key={name} data-look={look} style={{ [look === 'mark' ? 'bottom' : 'height']: `${(100 * value) / top}%` }} />
    );
  });
}

/** Bars over time. The legend has the values of the period, or of the step that the pointer or the arrow keys pick. */
export function Chart({ title, report: { period, steps, stepMs }, series, unit = 'count' }: ChartProps): ReactNode {
  const id = useId();
  // By its time, so that it stays the same step when the period moves on.
  const [pickedTime, setPickedTime] = useState<string>();
  const place = steps.findIndex(({ from }) => from === pickedTime);
  const picked = place < 0 ? undefined : place;
  const pick = (step: number): void => setPickedTime(steps[step]?.from);
  const point = ({ currentTarget, clientX }: PointerEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    pick(Math.floor(((clientX - left) / width) * steps.length));
  };

  const { format, top: topOf } = UNITS[unit];
  const top = topOf(highestOf(series));
  const isEmpty = series.every(({ whole }) => (unit === 'count' ? !whole : whole === null));
  const when = picked === undefined || !pickedTime ? t(`period.${period}`) : formatStep(pickedTime, stepMs);
  const valueOf = ({ values, whole }: Series): string => {
    const value = picked === undefined ? whole : values[picked];
    return typeof value === 'number' ? format(value) : t('none');
  };
  const told = series.map((one) => t('named', { name: t(one.name), value: valueOf(one) }));
  const ticks = [steps[0], steps[steps.length >> 1], steps.at(-1)];

  return (
    <figure
      className={classes.chart}
      aria-labelledby={id}
      onPointerLeave={({ pointerType }) => pointerType === 'touch' || setPickedTime(undefined)}
      onBlur={({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget) || setPickedTime(undefined)}
    >
      <figcaption>
        <b id={id}>{title}</b>
        <span>{when}</span>
      </figcaption>
      <div className={classes.axis} aria-hidden>
        {!isEmpty && [top, top / 2, 0].map((value) => <span key={value}>{value ? format(value) : 0}</span>)}
      </div>
      <div className={classes.plot} onPointerMove={point} onPointerDown={point}>
        {steps.map(({ from }, step) => (
          <div key={from} data-picked={step === picked || undefined}>
            <Column series={series} step={step} top={top} />
          </div>
        ))}
        {isEmpty && <p>{t('nothing')}</p>}
        <input
          type="range"
          max={steps.length - 1}
          value={picked ?? steps.length - 1}
          aria-label={t('stepOf', { chart: title })}
          aria-valuetext={t('stepValues', { time: when, values: formatList(told) })}
          onFocus={() => pick(picked ?? steps.length - 1)}
          onChange={({ target }) => pick(target.valueAsNumber)}
          onKeyDown={({ key }) => key === 'Escape' && setPickedTime(undefined)}
        />
      </div>
      <div className={classes.ticks} aria-hidden>
        {ticks.map((step) => step && <span key={step.from}>{formatTick(step.from, stepMs)}</span>)}
      </div>
      <ul className={classes.legend}>
        {series.map((one) => (
          <li key={one.name}>
            <span>
              <i data-look={one.look} />
              {t(one.name)}
            </span>
            {one.figureAt ? <FigureLink figure={one.figureAt(picked)} name={t(one.name)} /> : <b>{valueOf(one)}</b>}
          </li>
        ))}
      </ul>
    </figure>
  );
}
