import { Stack } from '@mantine/core';
import { useEffect, useEffectEvent, useImperativeHandle, useRef, useState, type ReactNode } from 'react';
import { Refusal } from '../../ui/refusal.tsx';
import type { FormResult, FormViewProps } from '../form-view.tsx';
import { OpenForm } from './open-form.ts';
import './viewer.css';

export function Viewer({
  ref,
  label,
  schema,
  values,
  draft,
  readOnly = false,
  fieldErrors,
  ...on
}: FormViewProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const form = useRef<OpenForm>(undefined);
  const entered = useRef(draft ?? {});
  const [notices, setNotices] = useState<string[]>([]);

  const onChange = useEffectEvent((changes: typeof values) => {
    entered.current = changes;
    on.onChange?.(changes);
  });
  const onSubmit = useEffectEvent((result: FormResult) => on.onSubmit?.(result));
  const onReady = useEffectEvent(() => on.onReady?.());
  const open = useEffectEvent((element: HTMLElement) => {
    const listeners = { onChange, onSubmit, onReady, onNotices: setNotices };
    // Where nothing can be entered, a draft would pass for what the variables hold.
    return new OpenForm(
      element,
      { label, schema, values, draft: readOnly ? {} : entered.current, readOnly },
      listeners,
    );
  });

  const content = JSON.stringify([schema, values, readOnly]);
  useEffect(() => {
    if (!container.current) return undefined;
    const opened = open(container.current);
    form.current = opened;
    return () => opened.close();
  }, [content]);

  // By identity: the same refusal a second time is news.
  const errors = fieldErrors?.length ? fieldErrors : undefined;
  useEffect(() => form.current?.showRefusal(errors ?? []), [errors]);

  useImperativeHandle(
    ref,
    () => ({ submit: (answer) => form.current?.submit(answer), focus: () => form.current?.focus() }),
    [],
  );

  return (
    <Stack gap="xs">
      {notices.map((notice) => (
        <Refusal key={notice} reason={notice} />
      ))}
      <div ref={container} className="form-view" data-submits={on.onSubmit && !readOnly ? '' : undefined} />
    </Stack>
  );
}
