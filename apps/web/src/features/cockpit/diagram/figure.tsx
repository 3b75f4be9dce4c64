import 'bpmn-js/dist/assets/bpmn-js.css';
import { Text, VisuallyHidden } from '@mantine/core';
import type { DiagramElement, ProcessDiagram } from '@millrace/api';
import { useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import base from '../../../shared/case/diagram/diagram.module.css';
import { followGestures } from '../../../shared/case/diagram/gestures.ts';
import { Toolbar } from '../../../shared/case/diagram/toolbar.tsx';
import { AnnotatedDrawing } from './annotated-drawing.ts';
import { followClicks } from './clicks.ts';
import classes from './diagram.module.css';
import { ElementList, ElementPicker } from './element-list.tsx';
import { t } from './messages.ts';
import { namesOf } from './names.ts';
import type { DiagramProps, Mark, Overlay } from './props.ts';

const NO_MARKERS = new Map<string, Mark>();

const isNode = ({ tag }: DiagramElement): boolean => tag !== 'sequenceFlow';

function Attached({ drawing, overlay }: { drawing: AnnotatedDrawing; overlay: Overlay }): ReactNode {
  const { elementId, corner = 'bottomLeft', content } = overlay;
  const [host] = useState(() => Object.assign(document.createElement('div'), { className: classes.overlay }));
  useLayoutEffect(() => drawing.attach(elementId, corner, host), [drawing, elementId, corner, host]);
  return createPortal(content, host);
}

export default function Figure({ diagram, ...props }: DiagramProps & { diagram: ProcessDiagram }): ReactNode {
  const { label, height, markers = NO_MARKERS, tints, overlays = [], landmarks = [], selected, onSelect } = props;
  const { xml, elements } = diagram;
  const surface = useRef<HTMLDivElement>(null);
  /** Null if the file has no drawing that can be shown. */
  const [drawing, setDrawing] = useState<AnnotatedDrawing | null>();
  const nameOf = useMemo(() => namesOf(diagram), [diagram]);
  const choices = onSelect ? elements.filter(props.canSelect ?? isNode) : [];
  const selectable = new Set(choices.map(({ id }) => id));
  const select = useEffectEvent((id?: string) => onSelect?.(id !== undefined && selectable.has(id) ? id : undefined));
  const ownIds = useEffectEvent(() => elements.map(({ id }) => id));

  useEffect(() => {
    if (!surface.current) return undefined;
    const opening = new AnnotatedDrawing(surface.current);
    const life = new AbortController();
    followGestures(surface.current, opening, life.signal);
    followClicks(surface.current, (target) => select(opening.elementAt(target)), life.signal);
    void opening
      .open(xml, ownIds())
      .catch(() => ({ isDrawn: false }))
      .then(({ isDrawn }) => life.signal.aborted || setDrawing(isDrawn ? opening : null));
    return () => {
      life.abort();
      opening.destroy();
    };
  }, [xml]);

  // Callers make these anew at each render, so they are compared by what they hold. An id has no spaces.
  const [followed, pointable] = [landmarks.join(' '), [...selectable].join(' ')];
  useLayoutEffect(() => drawing?.mark(markers, followed.split(' ')), [drawing, markers, followed]);
  useLayoutEffect(() => tints && drawing?.tint(tints), [drawing, tints]);
  useLayoutEffect(() => drawing?.addClass(pointable.split(' '), 'is-selectable'), [drawing, pointable]);
  useLayoutEffect(() => {
    if (selected === undefined) return undefined;
    drawing?.reveal(selected);
    return drawing?.addClass([selected], 'is-selected');
  }, [drawing, selected]);

  const nodes = elements.filter(isNode);
  return (
    <figure
      className={`${base.figure} ${classes.figure}`}
      aria-label={label ?? t('diagram')}
      aria-busy={drawing === undefined}
    >
      <div className={base.frame} style={{ height }} hidden={drawing === null}>
        <div ref={surface} className={`${base.surface} ${classes.surface}`} />
        <Toolbar drawing={drawing ?? undefined} marks={markers} legend={props.legend}>
          {onSelect && <ElementPicker {...props} elements={choices} nameOf={nameOf} />}
        </Toolbar>
      </div>
      {drawing &&
        overlays.map((overlay) => (
          <Attached key={`${overlay.elementId} ${overlay.corner}`} drawing={drawing} overlay={overlay} />
        ))}
      {drawing === null ? (
        <div className={classes.undrawn} style={{ maxHeight: height }}>
          <Text size="xs" c="dimmed" mb={8}>
            {t('noLayout')}
          </Text>
          <ElementList {...props} elements={nodes} nameOf={nameOf} selectable={selectable} />
        </div>
      ) : (
        <VisuallyHidden component="div">
          <ElementList elements={nodes.filter(({ id }) => markers.has(id))} nameOf={nameOf} markers={markers} />
        </VisuallyHidden>
      )}
    </figure>
  );
}
