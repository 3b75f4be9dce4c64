import type { ProcessCoverage } from './coverage.ts';
import { explanationLines } from './explanation.ts';
import type { ScenarioFailure, ScenarioOutcome } from './run-scenario.ts';

export interface ScenarioResult extends ScenarioOutcome {
  file: string;
  name: string;
  passed: boolean;
}

/** Plain JSON. */
export interface Report {
  passed: number;
  failed: number;
  scenarios: ScenarioResult[];
  coverage: ProcessCoverage[];
}

const indent = (line: string): string => `      ${line}`;

function failureLines(file: string, failure: ScenarioFailure): string[] {
  const { step, line } = failure;
  const place = line === undefined ? file : `${file}:${line}`;
  return [step ? `${place}, step ${step.number} (${step.kind})` : place, ...explanationLines(failure)];
}

function resultLines({ file, name, failure, warnings }: ScenarioResult): string[] {
  if (failure) return [`FAIL  ${name}`, ...failureLines(file, failure).map(indent)];
  return [`ok    ${name} (${file})`, ...warnings.map(({ line, message }) => indent(`${file}:${line}: ${message}`))];
}

function coverageLines(coverage: ProcessCoverage[]): string[] {
  if (coverage.length === 0) return [];
  const gaps = coverage.flatMap(({ file, process, elements, flows }) => {
    const lines = Object.entries({ elements, flows })
      .filter(([, { unreached }]) => unreached.length > 0)
      .map(([what, { total, unreached }]) => `    ${unreached.length} of ${total} ${what}: ${unreached.join(', ')}`);
    return lines.length > 0 ? [`  ${process} (${file})`, ...lines] : [];
  });
  return gaps.length > 0 ? ['', 'No scenario reached:', ...gaps] : ['', 'Every element and flow was reached.'];
}

/** The report for a terminal: failures come last, and the last line is `N passed, N failed`. */
export function formatReport({ passed, failed, scenarios, coverage }: Report): string {
  const blocks = [
    ...scenarios.filter((result) => result.passed).flatMap(resultLines),
    ...coverageLines(coverage),
    ...scenarios.filter((result) => !result.passed).flatMap((result) => ['', ...resultLines(result)]),
    '',
    `${passed} passed, ${failed} failed`,
  ];
  // Names and messages are users' text, and must not steer the terminal.
  const printable = blocks.join('\n').replaceAll(/[^\P{Cc}\n\t]/gu, '\uFFFD');
  return printable.replace(/^\n+/, '');
}
