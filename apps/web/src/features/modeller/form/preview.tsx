import { Button, Group, Text } from '@mantine/core';
import type { Variables } from '@millrace/api';
import { checkForm, checkSubmission, isObject, shownValues } from '@millrace/forms';
import { FileWarning, TextCursorInput } from 'lucide-react';
import { useMemo, useRef, useState, type ReactNode } from 'react';
import { FormView, Value, VariablesEditor, type FormHandle, type FormResult } from '../../../shared/forms/index.ts';
import { Empty } from '../../../shared/ui/states.tsx';
import editing from '../editing/editing.module.css';
import { usesOf } from '../editing/uses.ts';
import { useFiles, useSample, type WorkspaceFile } from '../workspace/index.ts';
import { parseForm } from './designer.ts';
import { t } from './messages.ts';
import classes from './preview.module.css';

function schemaIn(content: string): Variables | undefined {
  try {
    const schema = parseForm(content);
    return isObject(schema) && checkForm(schema).every(({ severity }) => severity !== 'error') ? schema : undefined;
  } catch {
    return undefined;
  }
}

function Filling({ file, schema }: { file: WorkspaceFile; schema: Variables }): ReactNode {
  const [own, setOwn] = useSample(`form:${file.id}`);
  const [ofProcess] = useSample(usesOf(file, useFiles())[0]?.processId);
  const variables = useMemo(() => ({ ...ofProcess, ...own }), [ofProcess, own]);
  const values = useMemo(() => shownValues(schema, variables), [schema, variables]);
  const form = useRef<FormHandle>(null);
  const [round, setRound] = useState(0);
  const [result, setResult] = useState<Variables>();
  const show = (answers: FormResult | undefined): void =>
    setResult(
      answers && checkSubmission(schema, values, answers.variables, { now: Date.now(), stored: variables }).variables,
    );
  const reset = (): void => {
    setRound(round + 1);
    setResult(undefined);
  };

  return (
    <div className={editing.split}>
      <div className={classes.stage}>
        <div className={classes.sheet}>
          <FormView
            key={round}
            ref={form}
            label={t('preview')}
            schema={schema}
            values={values}
            onChange={() => setResult(undefined)}
            onSubmit={show}
          />
          <Group gap="xs" mt="md">
            <Button size="xs" onClick={() => show(form.current?.submit())}>
              {t('check')}
            </Button>
            <Button size="xs" variant="default" onClick={reset}>
              {t('reset')}
            </Button>
          </Group>
        </div>
      </div>
      <div className={editing.panel}>
        <h2>{t('variables')}</h2>
        <Text c="dimmed">{t('variablesHint')}</Text>
        <VariablesEditor value={variables} onChange={setOwn} canAdd />
        <h2>{t('result')}</h2>
        <output aria-label={t('result')}>
          {result ? <Value value={result} /> : <Text c="dimmed">{t('resultHint')}</Text>}
        </output>
      </div>
    </div>
  );
}

/** The form as the inbox draws it, checked by the rules that the server applies. */
export function Preview({ file }: { file: WorkspaceFile }): ReactNode {
  const schema = useMemo(() => schemaIn(file.content), [file.content]);
  if (schema && Array.isArray(schema.components) && schema.components.length > 0)
    return <Filling file={file} schema={schema} />;
  return (
    <div className={classes.stage}>
      {schema ? (
        <Empty icon={TextCursorInput} title={t('emptyForm')} hint={t('emptyFormHint')} />
      ) : (
        <Empty icon={FileWarning} title={t('noPreview')} hint={t('noPreviewHint')} />
      )}
    </div>
  );
}
