import { ActionIcon, Badge, Button, Menu } from '@mantine/core';
import type { AlertCondition, AlertRule } from '@millrace/api';
import { useMutation } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import { refresh } from '../../../shared/api/query-client.ts';
import { Table, tableClasses as classes } from '../../../shared/ui/table.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { ALERTS, api } from './api.ts';
import { t } from './messages.ts';
import { isAboutJobs } from './rule-draft.ts';
import type { Step } from './step-dialog.tsx';

type Open = (rule: AlertRule, step: Step | 'edit') => void;

function sentenceOf(condition: AlertCondition): string {
  const fields: { workflowType?: string; jobType?: string; for?: string; within?: string; percent?: number } =
    condition;
  const subject = fields.workflowType ?? fields.jobType ?? t(isAboutJobs(condition.type) ? 'anyJobType' : 'anyProcess');
  return t(`says.${condition.type}`, { subject, time: fields.for ?? fields.within, percent: fields.percent });
}

function State({ rule: { enabled, checkedAt, alerts } }: { rule: AlertRule }): ReactNode {
  if (!enabled) return <Badge color="gray">{t('off')}</Badge>;
  if (checkedAt === null) return <Badge color="gray">{t('unchecked')}</Badge>;
  if (alerts.length === 0) return <Badge color="green">{t('quiet')}</Badge>;
  return <Badge color="red">{t('firing', { count: alerts.length })}</Badge>;
}

function RuleActions({ rule, open }: { rule: AlertRule; open: Open }): ReactNode {
  const { id, name, channel, enabled } = rule;
  const test = useMutation({
    mutationFn: () => api('testAlertRule', { id }),
    onSuccess: () => {
      toast.done(t('testSent'));
      void refresh(ALERTS);
    },
    onError: toast.failed,
  });
  const steps = [
    'edit',
    enabled ? 'turnOff' : 'turnOn',
    ...(channel.type === 'webhook' ? ['rotate' as const] : []),
    'delete',
  ] as const;
  return (
    <div className={classes.actions}>
      <Button
        variant="default"
        size="xs"
        aria-label={t('testNamed', { name })}
        loading={test.isPending}
        onClick={() => test.mutate()}
      >
        {t('test')}
      </Button>
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon variant="default" size={30} aria-label={t('moreNamed', { name })}>
            <Ellipsis size={15} aria-hidden />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {steps.map((step) => (
            <Menu.Item key={step} onClick={() => open(rule, step)}>
              {t(step)}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
    </div>
  );
}

/** Without `open` it only shows. */
export function RuleTable({ rules, open }: { rules: AlertRule[]; open?: Open }): ReactNode {
  const columns = [
    { title: t('rule') },
    { title: t('sendsTo'), width: '30%' },
    { title: t('state'), width: '9rem' },
    ...(open ? [{ width: '11rem' }] : []),
  ];
  return (
    <Table label={t('rules')} columns={columns}>
      {rules.map((rule) => (
        <tr key={rule.id}>
          <th scope="row">
            <Link
              to="/cockpit/alerts"
              search={{ rule: rule.id }}
              title={t('showDeliveries')}
              className={`${classes.link} ${classes.name}`}
            >
              {rule.name}
            </Link>
            <div className={classes.quiet}>{sentenceOf(rule.condition)}</div>
          </th>
          <td data-label={t('sendsTo')}>
            {rule.channel.type === 'email' ? rule.channel.to.join(', ') : new URL(rule.channel.url).origin}
            {rule.unreached.map(({ recipient, result }) => (
              <div key={recipient} className={classes.quiet}>
                <Badge color="red">{t('unreached')}</Badge>{' '}
                {rule.channel.type === 'email' ? t('unreachedAt', { recipient, result }) : result}
              </div>
            ))}
          </td>
          <td>
            <State rule={rule} />
          </td>
          {open && (
            <td>
              <RuleActions rule={rule} open={open} />
            </td>
          )}
        </tr>
      ))}
    </Table>
  );
}
