import type { ReactNode } from 'react';
import classes from './chart.module.css';
import { Chart } from './chart.tsx';
import { t } from './messages.ts';
import { happening, incidents, jobWaits, type Report } from './series.ts';

export function Charts({ report }: { report: Report }): ReactNode {
  const instances = [
    happening(report, 'started', 'mark'),
    happening(report, 'completed', 'good'),
    happening(report, 'compensated', 'undone'),
    happening(report, 'failed', 'bad'),
  ];
  const target = [happening(report, 'metTarget', 'good'), happening(report, 'missedTarget', 'bad')];
  const waits = [jobWaits(report, 'mean'), jobWaits(report, 'longest')];
  return (
    <section aria-label={t('overTime')} className={classes.room}>
      <div className={classes.charts}>
        <Chart title={t('flow')} report={report} series={instances} />
        <Chart title={t('againstTarget')} report={report} series={target} />
        <Chart title={t('incidents')} report={report} series={[incidents(report)]} />
        <Chart title={t('jobWait')} report={report} series={waits} unit="duration" />
      </div>
    </section>
  );
}
