import { TestEngine, type TestEngineOptions, type TestInstance } from '@millrace/testing';
import { definitions, end, processOf, sequence, start } from './diagram.ts';

/** The elements in a row, between the events `start` and `end`. */
export const inLine = (...elements: string[]): string => sequence(start('start'), ...elements, end('end'));

/** An engine with the process `main`, which holds `content`, and any further processes. */
export async function engineFor(
  content: string,
  options?: TestEngineOptions,
  ...others: string[]
): Promise<TestEngine> {
  const engine = new TestEngine(options);
  await engine.deploy([{ name: 'main.bpmn', content: definitions(processOf('main', content), ...others) }]);
  return engine;
}

export const started = async (content: string, input?: object, options?: TestEngineOptions): Promise<TestInstance> =>
  (await engineFor(content, options)).start('main', input);
