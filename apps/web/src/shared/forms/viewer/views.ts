import { MarkdownRenderer, useExpressionEvaluation, useTemplateEvaluation } from '@bpmn-io/form-js-viewer';
import type { Json } from '@millrace/api';
import { isObject } from '@millrace/forms';
import { type FunctionComponent, h } from 'preact';
import { formatList } from '../../i18n/format.ts';
import { t } from '../messages.ts';
import { type FieldProps, useText } from './field-props.ts';
import { escapeHtml, seal, unseal, withoutOutsideImages } from './markup.ts';

type View = (Original: FunctionComponent<FieldProps>) => FunctionComponent<FieldProps>;

const markdown = new MarkdownRenderer();
const [AS_MARKDOWN, AS_HTML] = [{ sanitizer: seal }, { sanitizer: escapeHtml }];

export const markdownRenderer = {
  render: (text: string): string => withoutOutsideImages(unseal(markdown.render(text))),
};

const text: View = (Original) => (props) => {
  const filled: string = useTemplateEvaluation(props.field.text ?? '', AS_MARKDOWN);
  return h(Original, { ...props, field: { ...props.field, text: filled } });
};

const html: View = (Original) => (props) => {
  const filled: string = useTemplateEvaluation(props.field.content ?? '', AS_HTML);
  return h(Original, { ...props, field: { ...props.field, content: withoutOutsideImages(filled) } });
};

export const note = (words: string): ReturnType<FunctionComponent> =>
  h('div', { class: 'fjs-form-field-description' }, words);

const image: View = (Original) => (props) => {
  const [source, alt] = [useText(props.field.source), useText(props.field.alt)];
  return /^data:/i.test(source) ? h(Original, props) : note(alt || t('outsideImage'));
};

/** The page loads nothing from elsewhere, so a frame becomes a link. */
const iframe: View = () => (props) => {
  const [href, label] = [useText(props.field.url), useText(props.field.label)];
  if (!/^https:\/\//i.test(href)) return null;
  return h(
    'div',
    { class: 'fjs-form-field-text' },
    h('a', { href, target: '_blank', rel: 'noopener noreferrer' }, label || href),
  );
};

const documentPreview: View = () => (props) => {
  const documents: Json = useExpressionEvaluation(props.field.dataSource ?? '');
  const names = (Array.isArray(documents) ? documents : []).flatMap((document) => {
    const name = isObject(document) && isObject(document.metadata) ? document.metadata.fileName : undefined;
    return typeof name === 'string' ? [name] : [];
  });
  return names.length > 0 ? note(t('outsideDocuments', { names: formatList(names) })) : null;
};

/** By type, what stands in front of form-js's own component. */
export const VIEWS: Record<string, View> = { text, html, image, iframe, documentPreview };
