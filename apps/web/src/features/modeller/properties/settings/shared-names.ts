/** Messages, signals, errors and escalations lie beside the process, and several events may refer to one. */
import { allIn, partOf } from '../../diagram/model/elements.ts';
import type { ModdleElement } from '../../diagram/model/types.ts';
import type { FieldKey } from '../labels.ts';
import { field, type Field } from './items.ts';
import { at, enclosing, isEmpty, members, setText, textOf, type Editor, type Members, type Place } from './place.ts';

const KINDS = {
  message: { type: 'bpmn:Message', name: 'name' },
  signal: { type: 'bpmn:Signal', name: 'name' },
  error: { type: 'bpmn:Error', name: 'errorCode' },
  escalation: { type: 'bpmn:Escalation', name: 'escalationCode' },
};

/** The one that an event definition or a receive task refers to. */
export class SharedName implements Place {
  private readonly reference: string;
  private readonly name: string;
  private readonly roots: Members;

  constructor(
    private readonly holder: ModdleElement,
    kind: keyof typeof KINDS,
  ) {
    this.reference = `${kind}Ref`;
    this.name = KINDS[kind].name;
    this.roots = members(at(enclosing(holder, 'bpmn:Definitions')), 'rootElements', KINDS[kind].type);
  }

  find(): ModdleElement | undefined {
    return partOf(this.holder, this.reference);
  }

  ensure(editor: Editor): ModdleElement {
    const root = this.find() ?? this.roots.add(editor);
    this.referTo(editor, root);
    return root;
  }

  tidy(editor: Editor): void {
    const root = this.find();
    if (root && isEmpty(root, ['id'])) this.referTo(editor, undefined);
  }

  /** How many other elements refer to it. */
  others(): number {
    const root = this.find();
    if (!root) return 0;
    const all = allIn(enclosing(this.holder, 'bpmn:Definitions'));
    const refers = (each: ModdleElement): boolean =>
      each.$descriptor.properties?.some(({ name, isReference }) => isReference && [each[name]].flat().includes(root)) ??
      false;
    return all.filter((each) => each !== this.holder && refers(each)).length;
  }

  field(key: FieldKey, orFormula: boolean): Field {
    const names = this.roots.all().flatMap((root) => (root === this.find() ? [] : textOf(root, this.name) || []));
    const control = { kind: 'text', suggestions: [...new Set(names)] } as const;
    const value = textOf(this.find(), this.name);
    return { ...field(key, control, value, (editor, name) => this.rename(editor, name)), orFormula };
  }

  /** A name that exists joins that one. Otherwise the name changes for this element alone. */
  private rename(editor: Editor, name: string): void {
    const root = this.find();
    const existing = this.roots.all().find((each) => name !== '' && textOf(each, this.name).trim() === name.trim());
    if (existing && existing !== root) return this.referTo(editor, existing);
    const hasSettings = root?.extensionElements !== undefined;
    if (!existing && (this.others() > 0 || (name === '' && !hasSettings))) this.referTo(editor, undefined);
    setText(editor, this, this.name, name);
  }

  private referTo(editor: Editor, root: ModdleElement | undefined): void {
    const before = this.find();
    if (before === root) return;
    const isLeftUnused = this.others() === 0;
    editor.set(this.holder, { [this.reference]: root });
    if (before && isLeftUnused) this.roots.remove(editor, before);
  }
}
