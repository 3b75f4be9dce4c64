/**
 * A deployed process, with whatever a screen has to say about its elements.
 *
 *     <CockpitDiagram
 *       definition={{ processId: 'order', version: 3 }}
 *       markers={new Map([['charge', 'parked']])}
 *       overlays={[{ elementId: 'charge', content: <Pill tone="danger">12</Pill> }]}
 *       selected={id}
 *       onSelect={setId}
 *     />
 */
export { CockpitDiagram } from './cockpit-diagram.tsx';
export { namesOf, type NameOf } from './names.ts';
export { Pill, pillProps } from './pill.tsx';
export type { Corner, DiagramProps, Mark, Overlay, Tint, Tone } from './props.ts';
export { diagramQuery, useDiagram, useNames, type DefinitionId } from './use-diagram.ts';
