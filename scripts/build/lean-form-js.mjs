const VIEWER = '@bpmn-io/form-js-viewer';
const MARK = '?lean';
const LEFT_OUT = '\0left-out-of-form-js';
const LIBRARIES = new Set(['@bpmn-io/feelin', 'feelers', 'flatpickr', 'luxon']);
const NAMES = [
  'default',
  'DateTime',
  'evaluate',
  'parseExpression',
  'parseToSimpleTree',
  'parseUnaryTests',
  'unaryTest',
];

/**
 * The app's forms replace form-js's FEEL and its date picker, so they get a form-js without the libraries behind those.
 * Whatever else imports form-js gets all of it.
 * @returns {import('vite').Plugin}
 */
export const leanFormJs = () => ({
  name: 'lean-form-js',
  enforce: 'pre',
  async resolveId(source, importer = '') {
    if (importer.endsWith(MARK) && LIBRARIES.has(source)) return LEFT_OUT;
    if (source !== VIEWER || !importer.includes('/shared/forms/')) return null;
    const whole = await this.resolve(source, importer);
    return whole && { ...whole, id: `${whole.id}${MARK}` };
  },
  load: (id) =>
    id === LEFT_OUT
      ? `function leftOut() { throw new Error('This part of form-js is not in the bundle.'); }
         export { ${NAMES.map((name) => `leftOut as ${name}`).join(', ')} };`
      : null,
});
