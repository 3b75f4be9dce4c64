import { FeelSyntaxError } from './syntax-error.ts';
import { type Token, tokenize } from './tokens.ts';

interface Branch {
  name?: string;
  next: Map<string, Branch>;
}

export interface NameMatch {
  name: string;
  /** The index of the first token after the name. */
  end: number;
}

export interface KnownNames {
  inScope: Vocabulary;
  /** The keys of contexts, which only a path or a filter can reach. */
  members: Vocabulary;
}

const MAX_TOKENS_IN_NAME = 64;

/** Names that are known before parsing, and so may hold keywords and symbols: `Profit and Loss`, `Pre-tax`. */
export class Vocabulary {
  private readonly root: Branch = { next: new Map() };

  constructor(
    names: Iterable<string> = [],
    private readonly parents: readonly Vocabulary[] = [],
  ) {
    for (const name of names) this.add(name);
  }

  add(name: string): void {
    const tokens = tokensOfName(name);
    if (tokens.length < 2 || tokens.length > MAX_TOKENS_IN_NAME) return;
    let branch = this.root;
    for (const { text } of tokens) {
      const next = branch.next.get(text) ?? { next: new Map() };
      branch.next.set(text, next);
      branch = next;
    }
    branch.name = name;
  }

  longestAt(tokens: readonly Token[], start: number): NameMatch | undefined {
    let match: NameMatch | undefined;
    for (const parent of this.parents) {
      const inherited = parent.longestAt(tokens, start);
      if (inherited && inherited.end > (match?.end ?? 0)) match = inherited;
    }
    let branch: Branch | undefined = this.root;
    for (let index = start; branch && index < tokens.length; index++) {
      branch = branch.next.get(tokens[index]?.text ?? '');
      if (branch?.name !== undefined && index + 1 >= (match?.end ?? 0)) match = { name: branch.name, end: index + 1 };
    }
    return match;
  }
}

function tokensOfName(name: string): Token[] {
  try {
    return tokenize(name);
  } catch (error) {
    // A name with a stray quote can only be written in backticks, which need no vocabulary.
    if (error instanceof FeelSyntaxError) return [];
    throw error;
  }
}
