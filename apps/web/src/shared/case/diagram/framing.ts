export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

type Size = Pick<Box, 'width' | 'height'>;

const MARGIN = 24;
/** Below it, the names of the steps cannot be read. */
const READABLE_SCALE = 0.72;

/** Centres what fits. Otherwise it centres `wanted`, as far as that shows nothing beyond the content. */
function place(start: number, length: number, visible: number, wanted: number): number {
  if (length <= visible) return start + (length - visible) / 2;
  return Math.min(Math.max(wanted - visible / 2, start), start + length - visible);
}

/** The part of the drawing to show: all of it, unless there is a `landmark` and all would be too small to read. */
export function frame(drawing: Box, screen: Size, landmark?: Box): Box {
  const [width, height] = [drawing.width + 2 * MARGIN, drawing.height + 2 * MARGIN];
  const fitting = Math.min(screen.width / width, screen.height / height, 1);
  const scale = landmark ? Math.max(fitting, READABLE_SCALE) : fitting;
  const visible = { width: screen.width / scale, height: screen.height / scale };
  const centre = landmark ?? drawing;
  return {
    x: place(drawing.x - MARGIN, width, visible.width, centre.x + centre.width / 2),
    y: place(drawing.y - MARGIN, height, visible.height, centre.y + centre.height / 2),
    ...visible,
  };
}
