import { WORDS } from './words.ts';

export interface Link {
  label: string;
  url: string;
}

/** A mail is a list of these. Every string in one is plain text. */
export type Block =
  | { kind: 'heading' | 'paragraph' | 'note'; text: string }
  | { kind: 'facts'; facts: [name: string, value: string][] }
  | ({ kind: 'button' | 'footer' } & Link)
  | ({ kind: 'entry'; detail: string } & Link);

const escape = (text: string): string => text.replaceAll(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

const QUIET = 'color:#5c6370';
const ACCENT = '#1864ab';
const PAGE =
  'max-width:560px;margin:0 auto;padding:24px 16px;font:15px/1.5 system-ui,sans-serif;overflow-wrap:anywhere';
const BUTTON = `display:inline-block;padding:8px 16px;border-radius:6px;background:${ACCENT};color:#fff;text-decoration:none`;

const anchor = ({ label, url }: Link, style: string): string =>
  `<a href="${escape(url)}" style="${style}">${escape(label)}</a>`;

const factRow = ([name, value]: [string, string]): string =>
  `<tr><th scope="row" style="padding:2px 24px 2px 0;text-align:left;font-weight:400;white-space:nowrap;${QUIET}">` +
  `${escape(name)}</th><td>${escape(value)}</td></tr>`;

function htmlOf(block: Block): string {
  switch (block.kind) {
    case 'heading':
      return `<h2 style="margin:24px 0 8px;font-size:17px">${escape(block.text)}</h2>`;
    case 'paragraph':
      return `<p>${escape(block.text)}</p>`;
    case 'note':
      return `<p style="${QUIET}">${escape(block.text)}</p>`;
    case 'facts':
      return `<table style="border-collapse:collapse;font:inherit">${block.facts.map(factRow).join('')}</table>`;
    case 'button':
      return `<p style="margin:24px 0">${anchor(block, BUTTON)}</p>`;
    case 'footer':
      return `<p style="font-size:13px">${anchor(block, QUIET)}</p>`;
    case 'entry':
      return `<p style="margin:8px 0">${anchor(block, `color:${ACCENT}`)}<br><span style="${QUIET}">${escape(block.detail)}</span></p>`;
  }
}

function textOf(block: Block): string {
  if ('text' in block) return block.text;
  if (block.kind === 'facts') return block.facts.map(([name, value]) => `${name}: ${value}`).join('\n');
  if (block.kind !== 'entry') return `${block.label}: ${block.url}`;
  return [`- ${block.label}`, block.detail, block.url].filter(Boolean).join('\n  ');
}

export const asText = (blocks: Block[]): string => `${blocks.map(textOf).filter(Boolean).join('\n\n')}\n`;

/** It loads nothing: no image, font or style sheet. */
export const asHtml = (blocks: Block[]): string =>
  `<!doctype html><html lang="${WORDS.language}"><head><meta name="viewport" content="width=device-width"></head>` +
  `<body><div style="${PAGE}">\n${blocks.map(htmlOf).join('\n')}\n</div></body></html>`;
