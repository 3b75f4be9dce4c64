// These libraries come without types.

declare module 'bpmn-moddle' {
  export const BpmnModdle: new (extensions?: Record<string, object>) => unknown;
}

declare module 'bpmn-auto-layout' {
  export function layoutProcess(xml: string): Promise<string>;
}

declare module 'bpmn-js-create-append-anything' {
  export const CreateAppendAnythingModule: Record<string, unknown>;
}

declare module 'bpmn-js-color-picker' {
  const module: Record<string, unknown>;
  export default module;
}

declare module 'diagram-js-grid' {
  const module: Record<string, unknown>;
  export default module;
}

declare module 'diagram-js-minimap' {
  const module: Record<string, unknown>;
  export default module;
}
