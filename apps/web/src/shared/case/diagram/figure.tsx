import 'bpmn-js/dist/assets/bpmn-js.css';
import { Text, VisuallyHidden } from '@mantine/core';
import type { CaseDiagram } from '@millrace/api';
import { useEffect, useEffectEvent, useMemo, useRef, useState, type ReactNode } from 'react';
import { t } from '../messages.ts';
import classes from './diagram.module.css';
import { Drawing } from './drawing.ts';
import { followGestures } from './gestures.ts';
import { landmarksOf, marksOf, type Mark } from './marks.ts';
import { Badge, Toolbar } from './toolbar.tsx';

/** `drawing` is absent if the file has none that can be shown. */
interface Opened {
  xml: string;
  names: Map<string, string>;
  drawing?: Drawing;
}

/** The marks in words: for screen readers, and for everyone where there is no drawing. */
function Steps({ steps }: { steps: { id: string; name: string; mark: Mark }[] }): ReactNode {
  return (
    <ul className={classes.steps}>
      {steps.map(({ id, name, mark }) => (
        <li key={id}>
          <Badge mark={mark} />
          <span>
            {name} <small>{t('mark', { mark })}</small>
          </span>
        </li>
      ))}
    </ul>
  );
}

export default function Figure({ diagram, height }: { diagram: CaseDiagram; height: number }): ReactNode {
  const { xml } = diagram;
  const surface = useRef<HTMLDivElement>(null);
  const [latest, setOpened] = useState<Opened>();
  const opened = latest?.xml === xml ? latest : undefined;
  const marks = useMemo(() => marksOf(diagram), [diagram]);
  const landmarks = useEffectEvent(() => landmarksOf(diagram));

  useEffect(() => {
    if (!surface.current) return undefined;
    const drawing = new Drawing(surface.current);
    const life = new AbortController();
    followGestures(surface.current, drawing, life.signal);
    void drawing
      .open(xml, landmarks())
      .catch(() => ({ names: new Map<string, string>(), isDrawn: false }))
      .then(({ names, isDrawn }) => {
        if (!life.signal.aborted) setOpened({ xml, names, drawing: isDrawn ? drawing : undefined });
      });
    return () => {
      life.abort();
      drawing.destroy();
    };
  }, [xml]);
  useEffect(() => opened?.drawing?.mark(marks, landmarks()), [opened, marks]);

  const steps = [...marks].flatMap(([id, mark]) => {
    const name = opened?.names.get(id);
    return name ? [{ id, name, mark }] : [];
  });
  const isUndrawn = opened !== undefined && !opened.drawing;
  return (
    <figure className={classes.figure} aria-label={t('diagram')}>
      <div className={classes.frame} style={{ height }} hidden={isUndrawn}>
        <div ref={surface} className={classes.surface} />
        <Toolbar drawing={opened?.drawing} marks={marks} />
      </div>
      {isUndrawn ? (
        <>
          <Text size="xs" c="dimmed" mb={8}>
            {t(steps.length > 0 ? 'noLayout' : 'noSteps')}
          </Text>
          <Steps steps={steps} />
        </>
      ) : (
        <VisuallyHidden component="div">
          <Steps steps={steps} />
        </VisuallyHidden>
      )}
    </figure>
  );
}
