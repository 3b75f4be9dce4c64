import type { ReactNode } from 'react';
import { ButtonsControl, ChoiceControl, FlagControl, PicksControl } from './controls/choice-controls.tsx';
import type { ControlProps } from './controls/control.ts';
import { CycleControl } from './controls/cycle-control.tsx';
import { CountControl, NamesControl, ParagraphControl, TextControl } from './controls/text-controls.tsx';
import { DateControl, DeadlineControl, DurationControl } from './controls/time-controls.tsx';
import { usePanel } from './panel-context.ts';
import type { Control } from './settings/items.ts';

/** The inputs for a value that is no formula. */
export function FieldControl({
  control,
  ...props
}: ControlProps & { control: Exclude<Control, { kind: 'formula' }> }): ReactNode {
  const { known } = usePanel();
  switch (control.kind) {
    case 'text':
      return (
        <TextControl
          {...props}
          suggestions={control.known ? known[control.known] : control.suggestions?.map((id) => ({ id }))}
        />
      );
    case 'names':
      return <NamesControl {...props} suggestions={control.known && known[control.known]} />;
    case 'paragraph':
      return <ParagraphControl {...props} />;
    case 'count':
      return <CountControl {...props} />;
    case 'duration':
      return <DurationControl {...props} />;
    case 'date':
      return <DateControl {...props} />;
    case 'deadline':
      return <DeadlineControl {...props} />;
    case 'cycle':
      return <CycleControl {...props} />;
    case 'choice':
      return <ChoiceControl {...props} options={control.options} />;
    case 'picks':
      return <PicksControl {...props} options={control.options} />;
    case 'buttons':
      return <ButtonsControl {...props} options={control.options} />;
    case 'flag':
      return <FlagControl {...props} byDefault={control.byDefault} />;
  }
}
