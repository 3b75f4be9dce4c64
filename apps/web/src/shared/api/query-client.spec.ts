import { QueryObserver } from '@tanstack/react-query';
import { expect, it, onTestFinished } from 'vitest';
import { queryClient, refresh } from './query-client.ts';

it('reads once more after changes that came while the first answer was on its way', async () => {
  const answers: ((value: string) => void)[] = [];
  const queryFn = () => new Promise<string>((resolve) => answers.push(resolve));
  const observer = new QueryObserver(queryClient, { queryKey: ['thing'], queryFn });
  onTestFinished(observer.subscribe(() => undefined));

  const refreshed = Promise.all([refresh(['thing']), refresh(['thing'])]);
  answers[0]!('before');
  await expect.poll(() => answers.length).toBe(2);
  answers[1]!('after');
  await refreshed;

  expect(observer.getCurrentResult().data).toBe('after');
  expect(answers).toHaveLength(2);
});
