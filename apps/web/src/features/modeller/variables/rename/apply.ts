import { toast } from '../../../../shared/ui/toast.tsx';
import { allIn } from '../../diagram/model/elements.ts';
import type { ModdleElement, Modeler } from '../../diagram/model/types.ts';
import { readDiagram } from '../../diagram/reading/read-diagram.ts';
import type { Workspace } from '../../workspace/index.ts';
import { t } from '../messages.ts';
import { type Rename, withKeyRenamed } from './plan.ts';

interface Change {
  element: ModdleElement;
  property: string;
  before: string;
  after: string;
}

const COMMAND = 'variables.rename';
const registered = new WeakSet<Modeler>();

const holderOf = (element: ModdleElement): ModdleElement =>
  element.id === undefined && element.$parent ? holderOf(element.$parent) : element;

/** What differs between two texts of a diagram, as changes to its open model. Nothing if that is not the first one. */
async function changesIn(modeler: Modeler, ...texts: [string, string]): Promise<Change[] | undefined> {
  const [before = [], after = []] = await Promise.all(
    texts.map(async (xml) => allIn((await readDiagram(xml)).definitions)),
  );
  const open = new Map(allIn(modeler.getDefinitions()).map((element) => [element.id, element]));
  const changes: Change[] = [];
  for (const [index, old] of before.entries()) {
    for (const [property, value] of Object.entries(old)) {
      const next = after[index]?.[property];
      if (typeof value !== 'string' || typeof next !== 'string' || next === value) continue;
      const alike = (holder: ModdleElement | undefined): ModdleElement[] =>
        (holder ? allIn(holder) : []).filter(
          (each) => each.$type === old.$type && String(each[property]).trim() === value.trim(),
        );
      const element = alike(open.get(holderOf(old).id))[alike(holderOf(old)).indexOf(old)];
      if (!element) return undefined;
      changes.push({ element, property, before: element.get<string>(property), after: next });
    }
  }
  return changes.length > 0 ? changes : undefined;
}

function turn(workspace: Workspace, rename: Rename, changes: Change[], side: 'before' | 'after'): void {
  const [other, from, to] =
    side === 'after' ? ['before' as const, rename.from, rename.to] : ['after' as const, rename.to, rename.from];
  for (const change of changes) change.element.set(change.property, change[side]);
  for (const file of rename.files) {
    const now = workspace.file(file.before.id);
    if (now?.content === file[other].content) workspace.edit(now.id, file[side].content);
    else if (now) toast.info(t('leftAsItIs', { file: now.name, name: from }));
  }
  for (const key of rename.samples) {
    const sample = workspace.samples.get().get(key) ?? {};
    if (Object.hasOwn(sample, from) && !Object.hasOwn(sample, to))
      workspace.setSample(key, withKeyRenamed(sample, from, to));
  }
}

/** Changes every file at once, as one step of the open diagram's undo. Tells whether it can be undone. */
export async function applyRename(
  workspace: Workspace,
  modeler: Modeler,
  fileId: string,
  rename: Rename,
): Promise<boolean> {
  const diagram = rename.files.find(({ before }) => before.id === fileId);
  const changes = diagram ? await changesIn(modeler, diagram.before.content, diagram.after.content) : [];
  await workspace.flush();
  if (rename.files.some(({ before }) => workspace.file(before.id)?.content !== before.content))
    throw new Error(t('changedMeanwhile'));
  // Reading can mend a file, such as one with two elements of one id. Then it is loaded afresh.
  if (!changes) {
    turn(workspace, rename, [], 'after');
    return false;
  }
  const commandStack = modeler.get('commandStack');
  type Context = { turn: (side: 'before' | 'after') => void };
  if (!registered.has(modeler)) {
    registered.add(modeler);
    const handler = {
      execute: (context: Context) => context.turn('after'),
      revert: (context: Context) => context.turn('before'),
    };
    commandStack.register(COMMAND, handler);
  }
  const others = { ...rename, files: rename.files.filter((file) => file !== diagram) };
  commandStack.execute(COMMAND, { turn: (side) => turn(workspace, others, changes, side) } satisfies Context);
  await workspace.flush();
  return true;
}
