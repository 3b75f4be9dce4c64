import { Button, Menu, UnstyledButton } from '@mantine/core';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { SeverityIcon, wordingOf } from '../problems/index.ts';
import { useFiles, useWorkspace } from '../workspace/context.ts';
import { KindIcon } from '../workspace/kind-icon.tsx';
import { outlineOf } from '../workspace/outline.ts';
import classes from './deploy.module.css';
import { t } from './messages.ts';
import type { FileProblem, Preview } from './preview.ts';

export function BundleList({
  preview: { files, standings },
  add,
}: {
  preview: Preview;
  add: (id: string) => void;
}): ReactNode {
  const others = useFiles().filter(({ id, kind }) => kind !== 'scenario' && !files.some((file) => file.id === id));
  return (
    <div className={classes.bundle}>
      <ul aria-label={t('files')}>
        {files.map(({ id, name, kind }, index) => {
          const standing = standings[index] ?? { state: 'isNew' };
          return (
            <li key={id} data-state={standing.state}>
              <KindIcon kind={kind} />
              <span>{name}</span>
              <small>{t(standing.state, { ...standing })}</small>
            </li>
          );
        })}
      </ul>
      {others.length > 0 && (
        <Menu position="bottom-start">
          <Menu.Target>
            <Button variant="subtle" color="gray" size="xs" leftSection={<Plus size={14} aria-hidden />}>
              {t('addFiles')}
            </Button>
          </Menu.Target>
          <Menu.Dropdown mah={320} style={{ overflowY: 'auto' }}>
            {others.map(({ id, name, kind }) => (
              <Menu.Item key={id} leftSection={<KindIcon kind={kind} />} onClick={() => add(id)}>
                {name}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      )}
    </div>
  );
}

const FEW = 3;

/** Each leads to its field. */
export function ProblemList({
  severity,
  problems,
}: {
  severity: FileProblem['severity'];
  problems: FileProblem[];
}): ReactNode {
  const { open } = useWorkspace();
  const shown = problems.filter((problem) => problem.severity === severity);
  if (shown.length === 0) return null;
  return (
    <details className={classes.problems} open={severity === 'error' || shown.length <= FEW}>
      <summary>{t(severity === 'error' ? 'errors' : 'warnings', { count: shown.length })}</summary>
      <ul>
        {shown.map((problem, index) => (
          <li key={index}>
            <UnstyledButton
              onClick={() => void open(problem.file.id, { element: problem.elementId, field: problem.code })}
            >
              <SeverityIcon severity={severity} />
              <span>
                {wordingOf(problem, (id) => outlineOf(problem.file).names.get(id))} <small>{problem.file.name}</small>
              </span>
            </UnstyledButton>
          </li>
        ))}
      </ul>
    </details>
  );
}
