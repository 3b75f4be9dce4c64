import { ANY, BUILT_IN_TYPES, type FeelType, VARIABLES } from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';
import { Compiler } from './compiler.ts';
import type { Model } from './model.ts';
import { isTrue } from './namespaces.ts';
import { placeOf } from './reporter.ts';

/** Other spellings of FEEL's types: XML Schema's, DMN 1.1's and Camunda's. */
const SYNONYMS = new Map([
  ['dateTime', 'date and time'],
  ['dayTimeDuration', 'days and time duration'],
  ['yearMonthDuration', 'years and months duration'],
  ['any', 'Any'],
  ...['integer', 'int', 'long', 'double', 'float', 'decimal'].map((name) => [name, 'number'] as const),
]);

/** A file's item definitions, as FEEL types. */
export class Types {
  private readonly definitions = new Map<string, XmlElement>();
  private readonly built = new Map<XmlElement, FeelType>();

  constructor(private readonly model: Model) {
    for (const element of model.root.childrenNamed('itemDefinition')) {
      const name = element.attribute('name') ?? '';
      if (!this.definitions.has(name)) this.definitions.set(name, element);
      else model.reporter.error(element, 'DUPLICATE_NAME', `Two item definitions are called "${name}". Rename one.`);
    }
  }

  /** Builds every definition, so that its problems are reported whether it is used or not. */
  check(): void {
    for (const element of this.definitions.values()) this.build(element);
    const sound = new Set<XmlElement>();
    for (const [name, start] of this.definitions) {
      const path = new Set<XmlElement>();
      let element: XmlElement | undefined = start;
      for (; element && !path.has(element) && !sound.has(element); element = this.baseOf(element)) path.add(element);
      if (element && path.has(element)) {
        const message = `The item definition "${name}" is defined by way of itself. Base it on another type.`;
        this.model.reporter.error(start, 'CYCLIC_TYPE', message);
      }
      for (const each of path) sound.add(each);
    }
  }

  private baseOf(element: XmlElement): XmlElement | undefined {
    const name = element.child('typeRef')?.text.trim() ?? '';
    return isTrue(element.attribute('isCollection')) || BUILT_IN_TYPES.has(name)
      ? undefined
      : this.definitions.get(name);
  }

  named(name: string): FeelType | undefined {
    const own = BUILT_IN_TYPES.get(name) ?? this.defined(name);
    if (own) return own;
    for (const { name: prefix, model } of this.model.imports) {
      const localName =
        prefix === '' ? name : name.startsWith(`${prefix}.`) ? name.slice(prefix.length + 1) : undefined;
      const imported = localName === undefined ? undefined : model.types.defined(localName);
      if (imported) return imported;
    }
    return BUILT_IN_TYPES.get(SYNONYMS.get(name) ?? '');
  }

  /** The type that an element declares; `Any` if it declares none, or one that does not exist. */
  of(element: XmlElement | undefined, attribute: string = 'typeRef'): FeelType {
    return element ? this.resolve(element.attribute(attribute), element) : ANY;
  }

  private defined(name: string): FeelType | undefined {
    const element = this.definitions.get(name);
    return element && { kind: 'alias', name, target: () => this.build(element) };
  }

  private resolve(reference: string | undefined, element: XmlElement): FeelType {
    const name = reference?.trim() ?? '';
    if (name === '') return ANY;
    const type = this.named(name) ?? this.qualified(name, element) ?? this.model.language.type(name);
    if (type) return type;
    const message = `${placeOf(element)} uses the type "${name}", which does not exist, so any value is taken. Add an item definition, or use a FEEL type.`;
    this.model.reporter.warn(element, 'UNKNOWN_TYPE', message);
    return ANY;
  }

  /** DMN 1.1 writes `feel:string` and `tns:tLoan`; some tools write `feel.string`. */
  private qualified(reference: string, element: XmlElement): FeelType | undefined {
    const { name, namespace } = element.resolveName(reference.replace(/^feel\./, ''));
    const imported = this.model.imports.find(({ model }) => model.namespace === namespace);
    return imported?.model.types.defined(name) ?? this.named(name);
  }

  private build(element: XmlElement): FeelType {
    const known = this.built.get(element);
    if (known) return known;
    const name = element.attribute('name') ?? '';
    const item = this.constrain(this.itemType(element, name), element.child('allowedValues'), name);
    const whole: FeelType = isTrue(element.attribute('isCollection')) ? { kind: 'list', name, element: item } : item;
    const type = this.constrain(whole, element.child('typeConstraint'), name);
    this.built.set(element, type);
    return type;
  }

  private itemType(element: XmlElement, name: string): FeelType {
    const signature = element.child('functionItem');
    if (signature) {
      const parameters = signature.childrenNamed('parameters').map((parameter) => this.of(parameter));
      return {
        kind: 'function',
        name,
        parameters: parameters.length > 0 ? parameters : undefined,
        result: this.of(signature, 'outputTypeRef'),
      };
    }
    const components = element.childrenNamed('itemComponent');
    if (components.length > 0) {
      return {
        kind: 'context',
        name,
        entries: components.map((each) => [each.attribute('name') ?? '', this.build(each)]),
      };
    }
    const base = element.child('typeRef');
    return base ? this.resolve(base.text, base) : this.of(element);
  }

  private constrain(type: FeelType, constraint: XmlElement | undefined, name: string): FeelType {
    if (!constraint) return type;
    const test = new Compiler(this.model).unaryTests(constraint);
    return { kind: 'alias', name, target: () => type, allows: (value, run) => test(value, VARIABLES, run) === true };
  }
}

const MAX_ALIASES = 100;

/** What a function gives. Files before DMN 1.3 declare that directly, later ones in a function type. */
export function resultTypeOf(declared: FeelType): FeelType {
  let type = declared;
  for (let count = 0; type.kind === 'alias' && count < MAX_ALIASES; count++) type = type.target();
  return type.kind === 'function' ? type.result : declared;
}
