// These libraries come without types.

declare module 'dmn-moddle' {
  export const DmnModdle: new () => unknown;
}

declare module 'dmn-js/lib/Modeler' {
  const Modeler: new (options: object) => unknown;
  export default Modeler;
}

declare module 'dmn-js/lib/NavigatedViewer' {
  const Viewer: new (options: object) => unknown;
  export default Viewer;
}
