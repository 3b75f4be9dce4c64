import { Loader, UnstyledButton } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { Section } from '../../../shared/ui/section.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { t } from './messages.ts';
import classes from './projects.module.css';
import { useCreateProject } from './use-projects.ts';

/** Folders of `processes/`, simplest first. */
const EXAMPLES = [
  'expense-approval',
  'customer-refund',
  'order-fulfilment',
  'trip-booking',
  'invoice-batch',
  'shipment-recovery',
] as const;

export function Examples(): ReactNode {
  const create = useCreateProject();
  const { mutate, isPending, variables } = useMutation({
    mutationFn: async (example: (typeof EXAMPLES)[number]) => {
      const [{ exampleFiles }, { EXAMPLE_SAMPLES }] = await Promise.all([
        import('./example-files.ts'),
        import('./example-samples.ts'),
      ]);
      await create(t(example), exampleFiles(example), EXAMPLE_SAMPLES[example]);
    },
    onError: toast.failed,
  });
  return (
    <Section title={t('examples')}>
      <ul className={classes.examples}>
        {EXAMPLES.map((example) => (
          <li key={example}>
            <UnstyledButton disabled={isPending} onClick={() => mutate(example)}>
              {isPending && variables === example ? <Loader size={16} mt={3} /> : <Workflow size={16} aria-hidden />}
              <strong>{t(example)}</strong>
              <small>{t(`${example}.hint`)}</small>
            </UnstyledButton>
          </li>
        ))}
      </ul>
    </Section>
  );
}
