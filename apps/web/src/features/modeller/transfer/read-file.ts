import { decodeText, parseXml, XmlError } from '@millrace/xml';
import {
  baseNameOf,
  declaredAsUtf8,
  EXTENSIONS,
  safeStem,
  type FileKind,
  type NamedContent,
} from '../workspace/files.ts';
import { t } from './messages.ts';

/** Its message is fit to show. */
export class Unusable extends Error {}

const KNOWN_ENDINGS = /(?:\.(?:bpmn\d*|dmn\d*|form|ya?ml|xml|json|txt))+$/i;

function kindOfXml(text: string): FileKind | undefined {
  const { name, namespace } = parseXml(text);
  if (name !== 'definitions') return undefined;
  return /\/BPMN\//i.test(namespace) ? 'bpmn' : /\/DMN\//i.test(namespace) ? 'dmn' : undefined;
}

function kindOfJson(text: string): FileKind | undefined {
  try {
    return Array.isArray((JSON.parse(text) as { components?: unknown }).components) ? 'form' : undefined;
  } catch (error) {
    throw new Unusable(t('malformedJson', { cause: (error as Error).message }));
  }
}

/** As a deployment does, it goes by the content. Only YAML needs its name, since nearly any text is YAML. */
function kindOfText(path: string, text: string): FileKind | undefined {
  if (/^\s*</.test(text)) return kindOfXml(text);
  if (/\.ya?ml$/i.test(path)) return /(?:^|[{,])[ \t]*["']?deploy["']?[ \t]*:/m.test(text) ? 'scenario' : undefined;
  return /^\s*\{/.test(text) ? kindOfJson(text) : undefined;
}

/** A file's text and a name that fits its kind. Throws `Unusable`. */
export function readFile(path: string, bytes: Uint8Array): NamedContent {
  try {
    const text = decodeText(bytes);
    if (text.trim() === '') throw new Unusable(t('isEmpty'));
    const kind = kindOfText(path, text);
    if (!kind) throw new Unusable(t('unknownKind'));
    if (text.includes('\0')) throw new Unusable(t('notText'));
    return {
      name: safeStem(baseNameOf(path).replace(KNOWN_ENDINGS, '')) + EXTENSIONS[kind],
      content: kind === 'scenario' ? text.replaceAll(/\r(?!\n)/g, '\n') : declaredAsUtf8(text),
    };
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
    const { line, message } = error.problem;
    if (!KNOWN_ENDINGS.test(path)) throw new Unusable(t('unknownKind'));
    throw new Unusable(line === undefined ? message : t('atLine', { line, message }));
  }
}
