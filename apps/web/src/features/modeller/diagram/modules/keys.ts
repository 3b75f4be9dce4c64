import { t } from '../messages.ts';
import { is } from '../model/elements.ts';
import { nameOf } from '../model/names.ts';
import type { DiagramElement } from '../model/types.ts';
import { moduleOf, type MenuEntries } from './module.ts';
import { reveal } from './view.ts';

const CONNECT_MENU = 'connect-to';

/** What bpmn-js leaves to the mouse: going from element to element, and connecting two. */
export const keysModule = moduleOf((get) => {
  const [canvas, selection, popupMenu] = [get('canvas'), get('selection'), get('popupMenu')];

  /** From left to right, each shape followed by the flows that leave it. */
  const inOrder = (): DiagramElement[] =>
    get('elementRegistry')
      .filter((each) => Boolean(each.parent) && !each.waypoints && !each.labelTarget && !each.hidden)
      .filter((each) => canvas.findRoot(each) === canvas.getRootElement())
      .toSorted((one, other) => one.x - other.x || one.y - other.y)
      .flatMap((shape) => [shape, ...(shape.outgoing ?? [])]);

  const step = (by: 1 | -1): void => {
    const [all, [current]] = [inOrder(), selection.get()];
    const index = current ? all.indexOf(current.labelTarget ?? current) : -1;
    const next = all.at(index === -1 ? Math.min(by, 0) : (index + by) % all.length);
    if (!next) return;
    reveal(canvas, next);
    selection.select(next);
  };

  popupMenu.registerProvider(CONNECT_MENU, 1000, {
    getPopupMenuEntries(source: DiagramElement): MenuEntries {
      const targets = inOrder().filter(
        (target) =>
          target !== source &&
          is(target.businessObject, 'bpmn:FlowNode', 'bpmn:Participant', 'bpmn:ItemAwareElement') &&
          get('rules').allowed('connection.create', { source, target }),
      );
      const entryFor = (target: DiagramElement): MenuEntries[string] => ({
        label: nameOf(target.businessObject),
        action: () => selection.select(get('modeling').connect(source, target)),
      });
      return Object.fromEntries(targets.map((target) => [`connect-${target.id}`, entryFor(target)]));
    },
  });

  const connect = (): void => {
    const [source, ...others] = selection.get();
    if (!source || source.waypoints || others.length > 0) return;
    const pad = canvas.getContainer().querySelector('.djs-context-pad') ?? canvas.getContainer();
    const { left, top } = pad.getBoundingClientRect();
    popupMenu.open(
      source.labelTarget ?? source,
      CONNECT_MENU,
      { x: left, y: top },
      { title: t('connect'), search: true, width: 300 },
    );
  };

  const KEYS = new Map([
    ['j', () => step(1)],
    ['k', () => step(-1)],
    ['t', connect],
  ]);
  get('keyboard').addListener(({ keyEvent: { key, ctrlKey, metaKey, altKey } }) => {
    const act = ctrlKey || metaKey || altKey ? undefined : KEYS.get(key);
    act?.();
    return act && true;
  });

  // A name that is being typed counts once the focus leaves for elsewhere in the page, such as Deploy.
  canvas.getContainer().addEventListener('focusout', ({ target }) => {
    if (!(target instanceof Element) || !target.matches('.djs-direct-editing-content')) return;
    // The box also loses the focus while bpmn-js is closing it.
    queueMicrotask(() => {
      const editing = get('directEditing');
      if (editing.isActive() && document.activeElement !== target) editing.complete();
    });
  });
});
