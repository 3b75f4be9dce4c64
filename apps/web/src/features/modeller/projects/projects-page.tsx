import { Button } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { useState, type ReactNode } from 'react';
import { Page } from '../../../shared/ui/page.tsx';
import { t } from '../messages.ts';
import { api } from '../workspace/api.ts';
import { NameDialog, newFile } from '../workspace/index.ts';

export function ProjectsPage(): ReactNode {
  const navigate = useNavigate();
  const [isCreating, setCreating] = useState(false);
  const create = async (title: string): Promise<void> => {
    const { name, content } = newFile('bpmn', title);
    const { id } = await api('createProject', { body: { name: title, files: [{ name, content }] } });
    await navigate({ to: '/modeller/$project', params: { project: id } });
  };
  return (
    <Page title={t('title')} actions={<Button onClick={() => setCreating(true)}>New project</Button>}>
      {isCreating && (
        <NameDialog title="New project" action="Create" submit={create} close={() => setCreating(false)} />
      )}
    </Page>
  );
}
