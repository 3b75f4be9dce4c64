import NavigatedViewer from 'bpmn-js/lib/NavigatedViewer';
import OutlineModule from 'bpmn-js/lib/features/outline';
import { FileWarning } from 'lucide-react';
import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { Empty } from '../../../../shared/ui/states.tsx';
import classes from '../diagram.module.css';
import { t } from '../messages.ts';
import type { DiagramElement, Modeler } from '../model/types.ts';
import { noOwnColoursModule } from '../modules/colours.ts';
import { Overlay, type Corner } from '../overlay.tsx';
import { reasonOf, Stage } from '../stage.ts';
import { ToolBar } from '../tool-bar.tsx';
import { useStage } from '../use-stage.ts';

export type Tone = 'accent' | 'success' | 'warning' | 'danger' | 'faded';

export interface ViewerOverlay {
  elementId: string;
  /** Defaults to `top-right`. An element takes one overlay in each corner. */
  corner?: Corner;
  content: ReactNode;
}

export interface DiagramViewerProps {
  xml: string;
  /** Colours by id, in place of the author's. Colour must not be the only cue: add an overlay, or a list. */
  markers?: Record<string, Tone | undefined>;
  overlays?: ViewerOverlay[];
  /** Outlined, and brought into view when it changes. */
  selected?: string;
  /** Brought into view when it changes, inside a collapsed sub-process if need be. */
  focus?: string;
  /** A click on an element, or beside all of them. */
  onSelect?: (elementId: string | undefined) => void;
  /** After each drawing, for what these props cannot say. */
  onShown?: (viewer: Modeler) => void;
  label?: string;
}

const createStage = (container: HTMLElement): Stage =>
  new Stage(NavigatedViewer, { container, label: t('canvas'), modules: [OutlineModule] });

const createMarkedStage = (container: HTMLElement): Stage =>
  new Stage(NavigatedViewer, { container, label: t('canvas'), modules: [OutlineModule, noOwnColoursModule] });

/** A diagram to look at. It fills its parent, which must have a height. */
export function DiagramViewer(props: DiagramViewerProps): ReactNode {
  const { xml, markers, overlays = [], selected, focus, label } = props;
  const { ref, stage, shown, error } = useStage(markers ? createMarkedStage : createStage);
  const onSelect = useEffectEvent(({ element }: { element: DiagramElement }) => {
    props.onSelect?.(element.parent ? element.businessObject.id : undefined);
  });
  const onShown = useEffectEvent((viewer: Modeler) => props.onShown?.(viewer));
  const file = shown?.file;

  useEffect(() => void stage?.load(xml), [stage, xml]);
  useEffect(() => stage?.modeler.on('element.click', (event: { element: DiagramElement }) => onSelect(event)), [stage]);
  useEffect(() => {
    if (label) stage?.modeler.get('canvas').getContainer().querySelector('svg')?.setAttribute('aria-label', label);
  }, [stage, label]);
  useEffect(() => {
    if (stage && shown) onShown(stage.modeler);
  }, [stage, shown]);
  useEffect(() => {
    if (file && focus) void stage?.reveal(focus);
  }, [stage, file, focus]);
  useEffect(() => {
    if (!file) return;
    if (selected)
      void stage?.reveal(selected).then((element) => stage.modeler.get('selection').select(element ?? null));
    else stage?.modeler.get('selection').select(null);
  }, [stage, file, selected]);
  useEffect(() => {
    if (!stage || !shown) return undefined;
    const [canvas, registry] = [stage.modeler.get('canvas'), stage.modeler.get('elementRegistry')];
    const marked = Object.entries(markers ?? {}).flatMap(([id, tone]) => {
      const element = registry.get(id);
      return element?.parent && tone ? [{ element, marker: `tone-${tone}` }] : [];
    });
    for (const { element, marker } of marked) canvas.addMarker(element, marker);
    return () => {
      for (const { element, marker } of marked)
        if (registry.get(element.id) === element) canvas.removeMarker(element, marker);
    };
  }, [stage, shown, markers]);

  return (
    <div className={classes.stage}>
      <div ref={ref} className="millrace-canvas" aria-busy={!shown && !error} hidden={error !== undefined} />
      {error !== undefined && <Empty icon={FileWarning} title={t('unreadable')} hint={reasonOf(error)} />}
      {stage && shown && (
        <>
          <ToolBar modeler={stage.modeler} {...shown} onSheet={(sheet) => void stage.open(sheet)} />
          {overlays.map(({ elementId, corner, content }) => (
            <Overlay key={`${elementId} ${corner}`} modeler={stage.modeler} elementId={elementId} corner={corner}>
              {content}
            </Overlay>
          ))}
        </>
      )}
    </div>
  );
}
