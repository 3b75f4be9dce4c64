import { VisuallyHidden } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import type { Mention } from './analysis/mention.ts';
import { t } from './messages.ts';
import classes from './variables.module.css';

const CONTEXT = 32;

function shortened(text: string, isFirst: boolean, isLast: boolean): string {
  const spaced = text.replaceAll(/\s+/g, ' ');
  const line = isFirst ? spaced.trimStart() : spaced;
  const [head, tail] = [isFirst ? '' : line.slice(0, CONTEXT), isLast ? '' : line.slice(-CONTEXT)];
  return line.length <= head.length + tail.length + 8 ? line : `${head}…${tail}`;
}

interface ExcerptProps {
  /** In one setting. */
  mentions: readonly Mention[];
  newName?: string;
}

/** A setting's text around the places where it names a variable. */
export function Excerpt({ mentions, newName }: ExcerptProps): ReactNode {
  const ordered = mentions.toSorted((one, other) => one.from - other.from);
  const text = ordered[0]?.setting.text.value ?? '';
  return (
    <code className={classes.excerpt}>
      {ordered.map((mention, index) => (
        <Fragment key={mention.from}>
          {shortened(text.slice(ordered[index - 1]?.to ?? 0, mention.from), index === 0, false)}
          {newName === undefined ? (
            <mark>{text.slice(mention.from, mention.to)}</mark>
          ) : (
            <>
              <del>{text.slice(mention.from, mention.to)}</del>
              <VisuallyHidden> {t('becomes')} </VisuallyHidden>
              <ins>{mention.spell(newName) ?? newName}</ins>
            </>
          )}
        </Fragment>
      ))}
      {shortened(text.slice(ordered.at(-1)?.to), false, true)}
    </code>
  );
}
