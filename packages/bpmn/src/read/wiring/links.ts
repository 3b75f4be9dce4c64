import type { XmlElement } from '@millrace/xml';
import { type Container, type FlowNode, isContainer } from '../../model/nodes.ts';
import { quote } from '../../quote.ts';
import type { Draft } from '../draft.ts';
import { linkOf } from '../events/link.ts';
import { textOf } from '../values.ts';

export function wireLinks(draft: Draft): void {
  for (const node of draft.nodes) if (isContainer(node)) wireScope(draft, node);
}

function wireScope(draft: Draft, scope: Container): void {
  const catches = catchesOf(draft, scope);
  for (const event of scope.children) {
    const result = event.kind === 'throwEvent' ? event.results.at(-1) : undefined;
    if (result?.kind !== 'link') continue;
    const source = draft.sourceOf(event);
    const link = linkOf(source);
    const name = nameOf(event, link);
    const target = draft.file.find(link?.child('target')?.text);
    const match = catches.get(name) ?? catches.get(target);
    if (match) {
      result.catchId = match.id;
    } else {
      const cause = name ? `throws the link ${quote(name)}, which nothing beside it catches.` : 'has no link name.';
      const mend = 'Give a link catch event in the same process or sub-process the same link name.';
      source.report('INVALID_LINK', `${cause} ${mend}`, link);
    }
  }
}

/** The scope's link catch events, both by link name and by the definition that a throw's `target` may name. */
function catchesOf(draft: Draft, scope: Container): Map<string | XmlElement | undefined, FlowNode> {
  const catches = new Map<string | XmlElement | undefined, FlowNode>();
  for (const event of scope.children) {
    const source = draft.sourceOf(event);
    const link = event.kind === 'catchEvent' ? linkOf(source) : undefined;
    if (!link) continue;
    catches.set(link, event);
    const name = nameOf(event, link);
    if (name === undefined) continue;
    const first = catches.get(name);
    if (first) {
      const cause = `catches the link ${quote(name)}, as ${quote(first.id)} does.`;
      source.report('INVALID_LINK', `${cause} Keep one catch event for each link name.`, link);
    } else {
      catches.set(name, event);
    }
  }
  return catches;
}

/** Some tools leave the link's name empty and name the event. */
function nameOf(event: FlowNode, link: XmlElement | undefined): string | undefined {
  return textOf(link, 'name') ?? event.name;
}
