import type { XmlElement } from '@millrace/xml';
import { placeOf, type Reporter } from './reporter.ts';

const words = (text: string): string[] => text.split(' ');

const BOXES =
  'literalExpression decisionTable context list relation invocation functionDefinition conditional filter for some every';
const REQUIREMENTS = 'knowledgeRequirement authorityRequirement';
/** They describe a model, and play no part in its results. */
const DESCRIPTIVE = new Set(
  words(
    'description extensionElements question allowedAnswers supportedObjective impactedPerformanceIndicator ' +
      'decisionMaker decisionOwner usingProcess usingTask authorityRequirement knowledgeSource elementCollection ' +
      'performanceIndicator organizationUnit textAnnotation association group annotation annotationEntry',
  ),
);

/** The children that each element may have, in any version from 1.1 to 1.5. */
const CHILDREN: ReadonlyMap<string, string[]> = new Map(
  Object.entries({
    definitions: 'import itemDefinition inputData decision businessKnowledgeModel decisionService',
    'itemDefinition itemComponent': 'typeRef allowedValues typeConstraint itemComponent functionItem',
    functionItem: 'parameters',
    inputData: 'variable',
    decision: `variable informationRequirement ${REQUIREMENTS} ${BOXES}`,
    businessKnowledgeModel: `variable encapsulatedLogic ${REQUIREMENTS}`,
    decisionService: 'variable outputDecision encapsulatedDecision inputDecision inputData',
    informationRequirement: 'requiredDecision requiredInput',
    knowledgeRequirement: 'requiredKnowledge',
    decisionTable: 'input output rule',
    input: 'inputExpression inputValues',
    output: 'outputValues defaultOutputEntry',
    rule: 'inputEntry outputEntry',
    'literalExpression inputExpression outputEntry defaultOutputEntry': 'text',
    'inputEntry inputValues outputValues allowedValues typeConstraint': 'text',
    context: 'contextEntry',
    contextEntry: `variable ${BOXES}`,
    relation: 'column row',
    invocation: `binding ${BOXES}`,
    binding: `parameter ${BOXES}`,
    'functionDefinition encapsulatedLogic': `formalParameter ${BOXES}`,
    conditional: 'if then else',
    filter: 'in match',
    for: 'in return',
    'some every': 'in satisfies',
    'list row if then else in match return satisfies': BOXES,
  }).flatMap(([parents, children]) => words(parents).map((parent): [string, string[]] => [parent, words(children)])),
);

/** A second one of these would be passed over. */
const SINGLE = new Set(
  words(
    'text variable typeRef allowedValues typeConstraint functionItem encapsulatedLogic inputExpression inputValues ' +
      'outputValues defaultOutputEntry parameter if then else in match return satisfies',
  ),
);

const NAMED = new Set(words('itemDefinition itemComponent column formalParameter parameter'));

const ATTRIBUTES = new Set(
  words(
    'id name label namespace expressionLanguage typeLanguage exporter exporterVersion importType locationURI href ' +
      'typeRef isCollection outputTypeRef hitPolicy aggregation preferredOrientation outputLabel kind iteratorVariable',
  ),
);

/** Reports whatever the compiler would not look at, so that a misspelt rule or hit policy is never lost silently. */
export function checkElements(element: XmlElement, reporter: Reporter): void {
  for (const { name, namespace } of element.attributes) {
    if (namespace !== '' || ATTRIBUTES.has(name)) continue;
    const message = `In ${placeOf(element)}, "${element.name}" has the attribute "${name}", which is not DMN and is ignored. Correct or remove it.`;
    reporter.warn(element, 'UNKNOWN_ATTRIBUTE', message);
  }
  checkContent(element, reporter);
  const seen = new Set<string>();
  for (const child of element.children) {
    const isOurs = child.namespace === element.namespace;
    const belongs = CHILDREN.get(element.name)?.includes(child.name) === true;
    // Layout and tools' own elements are in other namespaces. A rule in one is a mistake, though.
    if (isOurs ? DESCRIPTIVE.has(child.name) : !belongs) continue;
    const fault = faultOf(child, isOurs, belongs, SINGLE.has(child.name) && seen.has(child.name));
    seen.add(child.name);
    if (fault) reporter.error(child, 'UNKNOWN_ELEMENT', `In ${placeOf(child)}, "${element.name}" ${fault}`);
    else checkElements(child, reporter);
  }
}

function checkContent(element: XmlElement, reporter: Reporter): void {
  if (CHILDREN.get(element.name)?.includes('text') && element.text.trim() !== '') {
    const message = `In ${placeOf(element)}, "${element.name}" has its expression outside a "text" element. Put it in one.`;
    reporter.error(element, 'MISSING_TEXT', message);
  }
  if (NAMED.has(element.name) && !element.attribute('name')) {
    reporter.error(element, 'MISSING_NAME', `In ${placeOf(element)}, a "${element.name}" has no name. Give it one.`);
  }
  const names = new Set<string>();
  for (const child of element.children.filter(({ name }) => name !== 'itemDefinition' && NAMED.has(name))) {
    const name = child.attribute('name');
    if (!name) continue;
    if (names.has(name)) {
      reporter.error(
        child,
        'DUPLICATE_NAME',
        `In ${placeOf(child)}, a second "${child.name}" is called "${name}". Rename it.`,
      );
    }
    names.add(name);
  }
}

function faultOf(child: XmlElement, isOurs: boolean, belongs: boolean, isRepeated: boolean): string | undefined {
  if (!isOurs) return `holds "${child.name}" in the namespace "${child.namespace}". Put it in DMN's namespace.`;
  if (child.name === 'importedValues') return 'imports its value from a document. Write the value in FEEL.';
  if (!belongs) return `holds "${child.name}", which does not belong there. Correct or remove it.`;
  return isRepeated ? `holds a second "${child.name}". Keep one.` : undefined;
}
