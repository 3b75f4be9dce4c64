import Viewer from 'bpmn-js/lib/Viewer';
import { declaredAsUtf8, download, stemOf } from '../workspace/index.ts';
import { t } from './messages.ts';
import { moddleExtensions } from './model/moddle.ts';
import type { Modeler } from './model/types.ts';
import { readDiagram } from './reading/read-diagram.ts';
import { sheetsOf } from './reading/show.ts';
import type { View } from './stage.ts';

export const FORMATS = ['bpmn', 'svg', 'png'] as const;
export type Format = (typeof FORMATS)[number];

const PNG_SCALE = 2;
const PNG_MARGIN = 20;
/** What every browser can draw on. */
const [MAX_SIDE, MAX_AREA] = [16_384, 16_777_216];

type Place = Partial<Pick<View, 'diagramId' | 'rootId'>>;

/** Drawn afresh: black on white whatever the theme, and with no selection or markers. */
async function svgOf(xml: string, { diagramId, rootId }: Place): Promise<string> {
  const container = document.body.appendChild(document.createElement('div'));
  container.style.cssText = 'position: fixed; top: 0; left: -2000px; width: 1000px; height: 1000px; visibility: hidden';
  const viewer = new Viewer({ container, moddleExtensions }) as unknown as Modeler;
  try {
    const file = await readDiagram(xml, { moddle: viewer.get('moddle'), layOut: true });
    const sheets = sheetsOf(file);
    const sheet = sheets.find(({ diagram }) => diagram.id === diagramId) ?? sheets[0];
    await viewer.importDefinitions(file.definitions, sheet?.diagram);
    const root = viewer.get('canvas').findRoot(rootId ?? '');
    if (root) viewer.get('canvas').setRootElement(root);
    return (await viewer.saveSVG()).svg;
  } finally {
    viewer.destroy();
    container.remove();
  }
}

async function pngOf(svg: string): Promise<Blob> {
  const image = new Image();
  // The content security policy allows `data:` images, but not `blob:`.
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  await image.decode();
  const [width, height] = [image.width + 2 * PNG_MARGIN, image.height + 2 * PNG_MARGIN];
  const scale = Math.min(PNG_SCALE, MAX_SIDE / width, MAX_SIDE / height, Math.sqrt(MAX_AREA / (width * height)));
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale));
  const context = canvas.getContext('2d');
  if (!context) throw new Error(t('pictureFailed'));
  context.scale(scale, scale);
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  context.drawImage(image, PNG_MARGIN, PNG_MARGIN);
  return canvas.convertToBlob({ type: 'image/png' });
}

async function blobOf(xml: string, format: Format, place: Place): Promise<Blob> {
  if (format === 'bpmn') return new Blob([declaredAsUtf8(xml)], { type: 'application/xml' });
  const svg = await svgOf(xml, place);
  return format === 'svg' ? new Blob([svg], { type: 'image/svg+xml' }) : pngOf(svg);
}

/** Has the browser save a diagram, under the file's name. */
export async function exportDiagram(
  file: { name: string; content: string },
  format: Format,
  place: Place = {},
): Promise<void> {
  const blob = await blobOf(file.content, format, place);
  download(`${stemOf(file.name)}.${format}`, blob, blob.type);
}
