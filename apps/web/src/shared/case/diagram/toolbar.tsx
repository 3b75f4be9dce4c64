import { ActionIcon } from '@mantine/core';
import { Maximize, Minus, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../messages.ts';
import classes from './diagram.module.css';
import type { Drawing } from './drawing.ts';
import { ZOOM_STEP } from './gestures.ts';
import { MARKS, type Mark } from './marks.ts';

export const Badge = ({ mark }: { mark: Mark }): ReactNode => <span className={classes.badge} data-mark={mark} />;

interface ToolbarProps {
  drawing?: Drawing;
  marks: ReadonlyMap<string, Mark>;
  /** More entries of the legend. */
  legend?: ReactNode;
  /** More controls. */
  children?: ReactNode;
}

export function Toolbar({ drawing, marks, legend, children }: ToolbarProps): ReactNode {
  const used = new Set(marks.values());
  const buttons = [
    { label: t('zoomOut'), Icon: Minus, run: () => drawing?.zoom(1 / ZOOM_STEP) },
    { label: t('zoomIn'), Icon: Plus, run: () => drawing?.zoom(ZOOM_STEP) },
    { label: t('fit'), Icon: Maximize, run: () => drawing?.showAll() },
  ];
  return (
    <div className={classes.toolbar}>
      <div className={classes.legend}>
        {MARKS.filter((mark) => used.has(mark)).map((mark) => (
          <span key={mark} aria-hidden>
            <Badge mark={mark} />
            {t('mark', { mark })}
          </span>
        ))}
        {legend}
      </div>
      {children}
      {buttons.map(({ label, Icon, run }) => (
        <ActionIcon key={label} variant="subtle" color="gray" aria-label={label} title={label} onClick={run}>
          <Icon size={14} aria-hidden />
        </ActionIcon>
      ))}
    </div>
  );
}
