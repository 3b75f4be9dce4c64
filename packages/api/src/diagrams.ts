import { z } from 'zod';
import { READERS, type Route } from './route.ts';

const element = z.object({
  id: z.string(),
  name: z.string().nullable(),
  tag: z.string().meta({ description: 'Its BPMN tag, such as serviceTask or sequenceFlow' }),
  parentId: z.string().optional().meta({ description: 'The sub-process around it' }),
  sourceId: z.string().optional(),
  targetId: z.string().optional(),
});
export type DiagramElement = z.infer<typeof element>;

const processDiagram = z.object({
  processId: z.string(),
  version: z.int(),
  name: z.string().nullable(),
  xml: z.string().meta({ description: 'Only what is drawn: no conditions, scripts or extensions' }),
  elements: z.array(element).meta({ description: 'Its flow nodes at any depth, and then its flows' }),
});
export type ProcessDiagram = z.infer<typeof processDiagram>;

export const diagramRoutes = {
  getProcessDiagram: {
    method: 'GET',
    path: '/processes/{processId}/diagram',
    summary: 'Read the drawing of a process and the names of its elements, by default at its latest version',
    roles: READERS,
    query: z.strictObject({ version: z.coerce.number().pipe(z.int32().min(1)).optional() }),
    response: processDiagram,
  },
} as const satisfies Record<string, Route>;
