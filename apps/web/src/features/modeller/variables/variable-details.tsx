import { ActionIcon, Button, Tooltip, UnstyledButton } from '@mantine/core';
import { ArrowUpRight, Eye, Pencil, TextCursorInput } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatList } from '../../../shared/i18n/format.ts';
import { useModeler } from '../diagram/use-modeler.ts';
import { writeValue } from '../feel/write-value.ts';
import { useWorkspace } from '../workspace/index.ts';
import type { Variable } from './analysis/analysis.ts';
import { groupBy } from './analysis/group-by.ts';
import type { Knowledge } from './analysis/knowledge.ts';
import { type Supply, supplyOf } from './analysis/supply.ts';
import type { Use } from './analysis/use.ts';
import { Excerpt } from './excerpt.tsx';
import { t } from './messages.ts';
import { VariableMarks } from './variable-marks.tsx';
import classes from './variables.module.css';
import { nameOfSetting, nameOfStep } from './wording.ts';

const MAX_SUPPLIERS = 4;

/** The uses in one setting of one step. */
function Place({ uses }: { uses: Use[] }): ReactNode {
  const [{ select, fileId, element }, { open, file }] = [useModeler(), useWorkspace()];
  const [first] = uses;
  if (!first) return null;
  const { step, mention } = first;
  const { setting } = mention;
  const isHere = step.fileId === fileId;
  const show = (field?: string): void =>
    isHere ? select(step.id, field) : void open(step.fileId, { element: step.id, field });
  const edit = (): void =>
    setting.file.kind === 'bpmn'
      ? show(setting.field ?? 'formDefinition.formKey')
      : void open(setting.file.id, { element: setting.within?.id });
  const label = t('edit', { place: t('place', { setting: nameOfSetting(mention), step: nameOfStep(step) }) });
  return (
    <li className={classes.place} data-selected={(isHere && element.parent && element.id === step.id) || undefined}>
      <UnstyledButton onClick={() => show()}>
        <span className={classes.step}>{nameOfStep(step)}</span>{' '}
        <small>{[nameOfSetting(mention), ...(isHere ? [] : [file(step.fileId)?.name])].join(' · ')}</small>{' '}
        {setting.text.value.trim() !== mention.name && (
          <Excerpt mentions={[...new Set(uses.map((use) => use.mention))]} />
        )}
      </UnstyledButton>
      <Tooltip label={t('editIt')}>
        <ActionIcon variant="subtle" color="gray" size={24} aria-label={label} onClick={edit}>
          <ArrowUpRight size={14} aria-hidden />
        </ActionIcon>
      </Tooltip>
    </li>
  );
}

function Places({ access, uses }: { access: 'read' | 'write'; uses: Use[] }): ReactNode {
  const own = uses.filter(({ mention }) => mention.access === access);
  if (own.length === 0) return null;
  const places = [...groupBy(own, ({ step }) => step).values()].flatMap((ofStep) => [
    ...groupBy(ofStep, ({ mention }) => mention.setting).values(),
  ]);
  const [Icon, title] = access === 'write' ? [Pencil, t('written')] : [Eye, t('read')];
  return (
    <div>
      <p className={classes.access} data-access={access} aria-hidden>
        <Icon size={12} /> {title}
      </p>
      <ul className={classes.plain} aria-label={title}>
        {places.map((place, index) => (
          <Place key={index} uses={place} />
        ))}
      </ul>
    </div>
  );
}

function SupplyNote({ steps, lookalike }: Supply): ReactNode {
  const names = steps.slice(0, MAX_SUPPLIERS).map((step) => t('quoted', { name: nameOfStep(step) }));
  if (steps.length > MAX_SUPPLIERS) names.push(t('more', { count: steps.length - MAX_SUPPLIERS }));
  return (
    <p className={classes.note}>
      {steps.length > 0 ? t('mayComeFrom', { names: formatList(names, 'or') }) : t('onlyFromStart')}{' '}
      {lookalike !== undefined && <strong>{t('lookalike', { name: lookalike })}</strong>}
    </p>
  );
}

interface DetailsProps {
  knowledge: Knowledge;
  variable: Variable;
  onRename: () => void;
}

export function VariableDetails({ knowledge, variable, onRename }: DetailsProps): ReactNode {
  const { fileId } = useModeler();
  const uses = knowledge.analysis.linked(variable).flatMap((each) => knowledge.usesOf(each));
  const supply = supplyOf(knowledge, variable);
  const value = uses[0] && knowledge.valueIn(uses[0].scope, variable.name);
  return (
    <div className={classes.details}>
      {supply && <SupplyNote {...supply} />}
      <Places access="write" uses={uses} />
      <Places access="read" uses={uses} />
      {value !== undefined && (
        <p className={classes.note}>
          {t('sampleValue')} <code className={classes.excerpt}>{writeValue(value)}</code>
        </p>
      )}
      <Button
        variant="default"
        size="compact-xs"
        leftSection={<TextCursorInput size={13} aria-hidden />}
        onClick={onRename}
      >
        {t('rename')}
      </Button>
      <VariableMarks name={variable.name} uses={uses.filter(({ step }) => step.fileId === fileId)} />
    </div>
  );
}
