/** Something wrong or doubtful in a file. The message names the cause and the mend. */
export interface Problem {
  severity: 'error' | 'warning';
  code: string;
  message: string;
  elementId?: string;
  line?: number;
}
