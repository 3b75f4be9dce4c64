export interface XmlAttribute {
  /** The local name. */
  name: string;
  /** Empty for an attribute without a prefix. */
  namespace: string;
  value: string;
}

export interface QualifiedName {
  name: string;
  /** Absent if the prefix is not declared, or if there is neither a prefix nor a default namespace. */
  namespace: string | undefined;
}

interface StartTag {
  name: string;
  namespace: string;
  line: number;
  attributes: readonly XmlAttribute[];
  /** The prefixes that this very tag declares. The default namespace is under `''`. */
  declarations: ReadonlyMap<string, string> | undefined;
  parent: XmlElement | undefined;
}

export class XmlElement {
  /** The local name, without a prefix. */
  readonly name: string;
  /** Empty for an element in no namespace. */
  readonly namespace: string;
  /** Where its start tag begins, counted from 1. */
  readonly line: number;
  /** Without the `xmlns` declarations. */
  readonly attributes: readonly XmlAttribute[];
  readonly parent: XmlElement | undefined;
  readonly children: XmlElement[] = [];
  /** Its own text and CDATA, joined and not trimmed, without that of its children. */
  text = '';
  readonly #declarations: StartTag['declarations'];

  constructor(tag: StartTag) {
    this.name = tag.name;
    this.namespace = tag.namespace;
    this.line = tag.line;
    this.attributes = tag.attributes;
    this.parent = tag.parent;
    this.#declarations = tag.declarations;
  }

  /** The value as written. Without `namespace` it finds only an attribute that has no prefix. */
  attribute(name: string, namespace: string = ''): string | undefined {
    return this.attributes.find((each) => each.name === name && each.namespace === namespace)?.value;
  }

  /** The first child of that name. `namespace` defaults to this element's own. */
  child(name: string, namespace: string = this.namespace): XmlElement | undefined {
    return this.children.find((each) => each.name === name && each.namespace === namespace);
  }

  /** All children of that name. `namespace` defaults to this element's own. */
  childrenNamed(name: string, namespace: string = this.namespace): XmlElement[] {
    return this.children.filter((each) => each.name === name && each.namespace === namespace);
  }

  /** The namespace that a prefix stands for here. `''` asks for the default namespace. */
  namespaceOf(prefix: string): string | undefined {
    return this.#declarations?.get(prefix) ?? this.parent?.namespaceOf(prefix);
  }

  /** Splits a value such as `tns:order` and looks up its prefix. */
  resolveName(value: string): QualifiedName {
    const trimmed = value.trim();
    const colon = trimmed.indexOf(':');
    return { name: trimmed.slice(colon + 1), namespace: this.namespaceOf(trimmed.slice(0, Math.max(colon, 0))) };
  }

  /** Everything below this element, in document order. It does not look inside an element that `enter` turns down. */
  *descendants(enter: (element: XmlElement) => boolean = () => true): Generator<XmlElement> {
    const pending = this.children.toReversed();
    for (let next = pending.pop(); next; next = pending.pop()) {
      yield next;
      if (enter(next)) for (const child of next.children.toReversed()) pending.push(child);
    }
  }
}
