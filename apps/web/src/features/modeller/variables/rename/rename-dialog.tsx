import { TextInput } from '@mantine/core';
import { type ReactNode, useDeferredValue, useId, useMemo, useState } from 'react';
import { FormDialog } from '../../../../shared/ui/dialog.tsx';
import { useModeler } from '../../diagram/use-modeler.ts';
import { useWorkspace } from '../../workspace/index.ts';
import type { Variable } from '../analysis/analysis.ts';
import type { Knowledge } from '../analysis/knowledge.ts';
import type { Mention } from '../analysis/mention.ts';
import { t } from '../messages.ts';
import classes from '../variables.module.css';
import { nameOfSetting, nameOfStep } from '../wording.ts';
import { applyRename } from './apply.ts';
import { caveatsOf } from './caveats.ts';
import { isLikely, MAX_NAME_LENGTH, type Objection, planRename, type Rename } from './plan.ts';
import { reachOf, type Spot } from './reach.ts';
import { RenamePreview } from './rename-preview.tsx';

interface RenameDialogProps {
  knowledge: Knowledge;
  variable: Variable;
  onRenamed: (rename: Rename, canUndo: boolean) => void;
  close: () => void;
}

function wordsFor(objection: Objection, name: string): string | undefined {
  if (objection.reason === 'unchanged') return undefined;
  const { mention, use } = ('spot' in objection && objection.spot) || {};
  const place =
    mention && use ? t('place', { setting: nameOfSetting(mention), step: nameOfStep(use.step) }) : t('anExpression');
  return t(objection.reason, { name, place, max: MAX_NAME_LENGTH });
}

export function RenameDialog({ knowledge, variable, onRenamed, close }: RenameDialogProps): ReactNode {
  const [workspace, { modeler, fileId }, id] = [useWorkspace(), useModeler(), useId()];
  const [typed, setTyped] = useState(variable.name);
  const [choices, setChoices] = useState<ReadonlyMap<Mention, boolean>>(new Map());
  const name = useDeferredValue(typed.trim());
  const reach = useMemo(() => reachOf(knowledge, variable), [knowledge, variable]);
  const spots = useMemo(
    () => reach.spots.filter((spot) => choices.get(spot.mention) ?? isLikely(spot)),
    [reach, choices],
  );
  const plan = useMemo(() => planRename(reach, name, spots), [reach, name, spots]);

  const submit = async (): Promise<void> => {
    // The preview may be a keystroke behind.
    const rename = planRename(reach, typed.trim(), spots);
    if ('reason' in rename) throw new Error(wordsFor(rename, typed.trim()) ?? t('unchanged'));
    onRenamed(rename, await applyRename(workspace, modeler, fileId, rename));
  };
  const files = new Set(spots.map(({ mention }) => mention.setting.file)).size;
  return (
    <FormDialog
      title={t('renameOne', { name: variable.name })}
      action={t('rename')}
      size={760}
      isReady={'files' in plan || name !== typed.trim()}
      submit={submit}
      close={close}
    >
      <TextInput
        data-autofocus
        label={t('newName')}
        value={typed}
        error={'reason' in plan && wordsFor(plan, name)}
        errorProps={{ role: 'alert' }}
        autoComplete="off"
        spellCheck={false}
        onFocus={(event) => event.currentTarget.select()}
        onChange={(event) => setTyped(event.currentTarget.value)}
      />
      <h3 id={id} className={classes.heading}>
        {t('changes', { count: spots.length, files })}
      </h3>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so the keyboard must reach it */}
      <section className={classes.preview} aria-labelledby={id} tabIndex={0}>
        <RenamePreview
          reach={reach}
          fileId={fileId}
          newName={'files' in plan ? name : undefined}
          isChosen={(spot: Spot) => spots.includes(spot)}
          choose={(mention, isChosen) => setChoices(new Map(choices).set(mention, isChosen))}
        />
      </section>
      <div>
        <h3 className={classes.heading}>{t('outOfReach')}</h3>
        <ul className={classes.caveats}>
          {caveatsOf(reach).map((caveat) => (
            <li key={caveat}>{caveat}</li>
          ))}
        </ul>
      </div>
    </FormDialog>
  );
}
