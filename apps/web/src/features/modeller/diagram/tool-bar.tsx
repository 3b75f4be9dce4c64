import { ActionIcon, NativeSelect, Tooltip } from '@mantine/core';
import { Maximize, Minus, Plus, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import classes from './diagram.module.css';
import { t } from './messages.ts';
import type { Modeler } from './model/types.ts';
import { fit, ZOOM_STEP, zoomBy } from './modules/view.ts';
import type { Sheet } from './reading/show.ts';

interface ToolProps {
  label: string;
  icon: LucideIcon;
  onClick: () => void;
  disabled?: boolean;
  isOn?: boolean;
}

export const Tool = ({ label, icon: Icon, onClick, disabled, isOn }: ToolProps): ReactNode => (
  <Tooltip label={label}>
    <ActionIcon
      variant={isOn ? 'light' : 'subtle'}
      color={isOn ? undefined : 'gray'}
      aria-label={label}
      aria-pressed={isOn}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon size={15} aria-hidden />
    </ActionIcon>
  </Tooltip>
);

interface Props {
  modeler: Modeler;
  sheets: Sheet[];
  sheet: Sheet;
  onSheet: (sheet: Sheet) => void;
  children?: ReactNode;
}

/** Floats over a canvas. */
export function ToolBar({ modeler, sheets, sheet, onSheet, children }: Props): ReactNode {
  const canvas = modeler.get('canvas');
  return (
    <fieldset className={classes.tools} aria-label={t('tools')}>
      {sheets.length > 1 && (
        <NativeSelect
          size="xs"
          maw={180}
          aria-label={t('sheet')}
          data={sheets.map(({ name }, index) => ({ value: String(index), label: name }))}
          value={String(sheets.indexOf(sheet))}
          onChange={({ currentTarget }) => onSheet(sheets[Number(currentTarget.value)] ?? sheet)}
        />
      )}
      {children}
      <Tool label={t('zoomOut')} icon={Minus} onClick={() => zoomBy(canvas, 1 / ZOOM_STEP)} />
      <Tool label={t('zoomIn')} icon={Plus} onClick={() => zoomBy(canvas, ZOOM_STEP)} />
      <Tool label={t('fit')} icon={Maximize} onClick={() => fit(canvas)} />
    </fieldset>
  );
}
