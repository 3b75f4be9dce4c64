import { compile, type Expression, type ExpressionMistake, type Role } from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';
import type { Dynamic } from '../model/values.ts';
import { quote, shorten } from '../quote.ts';
import type { BpmnFile, Compiled } from './bpmn-file.ts';
import { wrongFactIn } from './facts.ts';
import type { Source } from './source.ts';
import { place, readCount, reportMissing, textOf } from './values.ts';

/** Java's expression language, which Camunda 7 and Flowable use. */
const JAVA_EXPRESSION = /^[$#]\{/;

/** Job types, names and codes become keys in the database, whose indexes hold only so much. */
export const MAX_TEXT_LENGTH = 500;

/** The elements that must give true or false. */
const CONDITIONS = new Set(['conditionExpression', 'condition', 'completionCondition', 'loopCondition']);

let nullExpression: Expression | undefined;

/** Also stands in for an expression that could not be read, so that the rest of the graph can still be checked. */
export function nothing(): Expression {
  nullExpression ??= compile('null');
  return nullExpression;
}

/** An element whose text can only be an expression, such as a condition. Its leading `=` is optional. */
export function readExpressionElement(source: Source, at: XmlElement | undefined): Expression | undefined {
  const text = at?.text.trim();
  if (!at || !text) return undefined;
  const language = textOf(at, 'language');
  if (language === undefined || /feel/i.test(language) || text.startsWith('=')) {
    return compileText(source, at, at.name, text, CONDITIONS.has(at.name) ? 'condition' : 'value');
  }
  const cause = `has its ${at.name} in the language ${quote(language)}, but only FEEL runs.`;
  source.report('NOT_FEEL', `${cause} Remove the language and write FEEL, such as =total > 100.`, at);
  return nothing();
}

/** An attribute that can only be an expression. Its leading `=` is optional. */
export function readExpression(source: Source, at: XmlElement, attribute: string): Expression | undefined {
  const text = textOf(at, attribute);
  return text === undefined ? undefined : compileText(source, at, place(source, at, attribute), text);
}

export function readDynamic(source: Source, at: XmlElement, attribute: string): Dynamic | undefined {
  const text = textOf(at, attribute);
  return text === undefined ? undefined : toDynamic(source, at, place(source, at, attribute), text);
}

export function requireDynamic(source: Source, at: XmlElement, attribute: string, example: string): Dynamic {
  const value = readDynamic(source, at, attribute);
  if (value === undefined) reportMissing(source, at, attribute, example);
  return value ?? nothing();
}

export function toDynamic(source: Source, at: XmlElement, where: string, text: string): Dynamic {
  if (text.startsWith('=') || JAVA_EXPRESSION.test(text)) return compileText(source, at, where, text);
  if (text.length <= MAX_TEXT_LENGTH) return text;
  source.report('INVALID_VALUE', `has over ${MAX_TEXT_LENGTH} characters as ${where}. Shorten it.`, at);
  return nothing();
}

export function readDynamicCount(
  source: Source,
  at: XmlElement,
  attribute: string,
  least: number,
): number | Expression | undefined {
  const isExpression = textOf(at, attribute)?.startsWith('=');
  return isExpression ? readExpression(source, at, attribute) : readCount(source, at, attribute, least);
}

function compileText(source: Source, at: XmlElement, where: string, text: string, role: Role = 'value'): Expression {
  const feel = text.replace(/^=/, '').trim();
  if (JAVA_EXPRESSION.test(feel)) {
    const cause = `has ${quote(text)} as ${where}, which is not FEEL.`;
    source.report('NOT_FEEL', `${cause} Rewrite it in FEEL: \${total > 100} becomes =total > 100.`, at);
    return nothing();
  }
  const compiled = compileOnce(source, feel, role);
  if (typeof compiled !== 'string') {
    reportMistakes(source, at, `has ${quote(text)} as ${where}`, compiled);
    return compiled.expression;
  }
  source.report('INVALID_EXPRESSION', `has ${quote(text)} as ${where}, which is not valid FEEL. ${compiled}`, at);
  return nothing();
}

function reportMistakes(source: Source, at: XmlElement, subject: string, { mistakes, wrongFact }: Compiled): void {
  if (wrongFact !== undefined) source.report('UNKNOWN_FACT', `${subject}. ${wrongFact}`, at);
  for (const { code, message } of mistakes) source.report(code, `${subject}. ${message}`, at);
}

function compileOnce({ file }: Source, feel: string, role: Role): Compiled | string {
  const key = `${role} ${feel}`;
  const compiled = file.compiled.get(key) ?? tryCompile(file, feel, role);
  file.compiled.set(key, compiled);
  return compiled;
}

function tryCompile(file: BpmnFile, feel: string, role: Role): Compiled | string {
  const mistakes: ExpressionMistake[] = [];
  try {
    const expression = compile(feel, { role, onMistake: (mistake) => mistakes.push(mistake) });
    return { expression, mistakes, wrongFact: wrongFactIn(file, expression) };
  } catch (error) {
    return shorten(error instanceof Error ? error.message : String(error), 300);
  }
}
