import { Checkbox } from '@mantine/core';
import type { ReactNode } from 'react';
import { KindIcon } from '../../workspace/index.ts';
import { groupBy } from '../analysis/group-by.ts';
import type { Mention } from '../analysis/mention.ts';
import { Excerpt } from '../excerpt.tsx';
import { t } from '../messages.ts';
import classes from '../variables.module.css';
import { nameOfSetting, nameOfStep } from '../wording.ts';
import type { Reach, Spot } from './reach.ts';

interface PreviewProps {
  reach: Reach;
  /** The open diagram. */
  fileId: string;
  /** Absent while there is no name that will do. */
  newName: string | undefined;
  isChosen: (spot: Spot) => boolean;
  choose: (mention: Mention, isChosen: boolean) => void;
}

function placeOf({ mention, use }: Spot): string {
  if (use && mention.setting.file.kind === 'bpmn') return `${nameOfStep(use.step)} · ${nameOfSetting(mention)}`;
  const { file, text } = mention.setting;
  if (use) return nameOfSetting(mention);
  return t('line', { line: file.content.slice(0, text.locate(mention).from).split('\n').length });
}

function Row({ spots, reach, newName, isChosen, choose }: PreviewProps & { spots: Spot[] }): ReactNode {
  const [first] = spots;
  if (!first) return null;
  return (
    <li className={classes.change}>
      <span>{placeOf(first)}</span>
      <div>
        <Excerpt mentions={spots.map(({ mention }) => mention)} newName={isChosen(first) ? newName : undefined} />
        {first.doubt && (
          <Checkbox
            size="xs"
            mt={4}
            label={t('doubt', { name: reach.variable.name })}
            checked={isChosen(first)}
            onChange={(event) => choose(first.mention, event.currentTarget.checked)}
          />
        )}
      </div>
    </li>
  );
}

/** Every change, file by file. */
export function RenamePreview(props: PreviewProps): ReactNode {
  const { reach, fileId, newName } = props;
  const { name } = reach.variable;
  const byFile = groupBy(reach.spots, ({ mention }) => mention.setting.file);
  const rankOf = (kind: string): number => ['bpmn', 'form', 'dmn', 'scenario'].indexOf(kind);
  return (
    <>
      {[...byFile]
        .toSorted(([one], [other]) => rankOf(one.kind) - rankOf(other.kind))
        .map(([file, spots]) => (
          <div key={file.id}>
            <h4 className={classes.file}>
              <KindIcon kind={file.kind} />
              {file.name}
              {file.kind === 'bpmn' && file.id !== fileId && <small>{t('sharedDiagram')}</small>}
            </h4>
            <ul className={classes.plain}>
              {[...groupBy(spots, ({ mention, doubt }) => (doubt ? mention : mention.setting)).values()].map(
                (row, index) => (
                  <Row key={index} {...props} spots={row} />
                ),
              )}
            </ul>
          </div>
        ))}
      {reach.samples.length > 0 && (
        <div>
          <h4 className={classes.file}>{t('sampleData')}</h4>
          <div className={classes.change}>
            <span>{t('sampleSets', { count: reach.samples.length })}</span>
            <code className={classes.excerpt}>
              {newName === undefined ? (
                <mark>{name}</mark>
              ) : (
                [<del key="old">{name}</del>, <ins key="new">{newName}</ins>]
              )}
            </code>
          </div>
        </div>
      )}
    </>
  );
}
