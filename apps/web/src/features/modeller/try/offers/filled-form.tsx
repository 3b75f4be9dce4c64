import { Button, Stack } from '@mantine/core';
import type { JsonObject } from '@millrace/feel';
import { checkSubmission, type FieldProblem, type FormSchema } from '@millrace/forms';
import { useRef, useState, type ReactNode } from 'react';
import { FormView, type FormHandle, type FormResult } from '../../../../shared/forms/index.ts';
import { Refusal } from '../../../../shared/ui/refusal.tsx';
import { useShownRun, useTyped } from '../run-context.ts';
import classes from '../try.module.css';

interface FilledFormProps {
  /** Under which what is entered is kept. */
  draftKey: string;
  label: string;
  schema: FormSchema;
  shown: JsonObject;
  stored: JsonObject;
  initial?: JsonObject;
  action: string;
  refusal?: string;
  onAccepted: (variables: JsonObject) => void;
  /** Between the form and its button. */
  children?: ReactNode;
}

/** A form as the inbox shows it. What it gives is checked, and turned into variables, by the server's own code. */
export function FilledForm(props: FilledFormProps): ReactNode {
  const { draftKey, label, schema, shown, stored, initial = {}, action, refusal, onAccepted, children } = props;
  const { now } = useShownRun().snapshot;
  const form = useRef<FormHandle>(null);
  const [draft, setDraft] = useTyped(draftKey, initial);
  const [isReady, setReady] = useState(false);
  const [problems, setProblems] = useState<FieldProblem[]>();

  function accept(result: FormResult | undefined): void {
    if (!result) return;
    const submission = checkSubmission(schema, shown, result.variables, { now, stored });
    setProblems(submission.problems);
    if (submission.problems.length === 0) onAccepted(submission.variables);
  }

  return (
    <Stack gap="sm">
      <FormView
        ref={form}
        label={label}
        schema={schema}
        values={shown}
        draft={draft}
        fieldErrors={problems}
        onChange={setDraft}
        onReady={() => setReady(true)}
      />
      {children}
      <Refusal reason={refusal} />
      <Button size="xs" className={classes.submit} disabled={!isReady} onClick={() => accept(form.current?.submit())}>
        {action}
      </Button>
    </Stack>
  );
}
