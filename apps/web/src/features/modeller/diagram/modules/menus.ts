import { PopupEntries } from 'bpmn-js/lib/features/popup-menu/PopupEntries';
import { is } from '../model/elements.ts';
import { isOffered } from '../model/offers.ts';
import type { DiagramElement, Point } from '../model/types.ts';
import { moduleOf, type MenuEntries } from './module.ts';

const EVENT_SIZE = 36;
const AFTER_THE_OTHERS = 100;

/** On the lower edge if there is room, else on the upper. */
function freePlaceOn({ x, y, width, height, attachers = [] }: DiagramElement): Point | undefined {
  const isFree = (place: Point): boolean =>
    attachers.every(
      (each) => Math.hypot(each.x + each.width / 2 - place.x, each.y + each.height / 2 - place.y) >= EVENT_SIZE,
    );
  return [y + height, y]
    .flatMap((edge) => [0.7, 0.2, 1, 0].map((part) => ({ x: Math.round(x + width * part), y: edge })))
    .find(isFree);
}

/** The menus offer only what the engine runs, and attach any number of boundary events without the mouse. */
export const menusModule = moduleOf((get) => {
  const popupMenu = get('popupMenu');

  for (const menu of ['create', 'append', 'replace'] as const) {
    popupMenu.registerProvider(`bpmn-${menu}`, AFTER_THE_OTHERS, {
      getPopupMenuEntries: (target: DiagramElement | DiagramElement[]) => (entries: MenuEntries) => {
        const kindOf = (id: string): string => id.replace(/^(?:(?:create|append|replace-with)-)+/, '');
        if (Array.isArray(target)) return entries;
        return Object.fromEntries(
          Object.entries(entries).filter(([id]) => isOffered(menu, kindOf(id), target.businessObject)),
        );
      },
    });
  }

  popupMenu.registerProvider('bpmn-append', AFTER_THE_OTHERS, {
    getPopupMenuEntries: (host: DiagramElement) => (entries: MenuEntries) => {
      const place = is(host.businessObject, 'bpmn:Activity') && freePlaceOn(host);
      for (const [kind, { target }] of Object.entries(PopupEntries)) {
        const action = entries[`append-${kind}`]?.action;
        if (!place || !kind.endsWith('-boundary') || typeof action !== 'object') continue;
        action.click = () => {
          const event = get('elementFactory').create('shape', { ...target });
          get('selection').select(get('modeling').createElements(event, place, host, { attach: true }));
        };
      }
      return entries;
    },
  });
});
