import { Title } from '@mantine/core';
import { useId, type ReactNode } from 'react';
import classes from './alerts.module.css';

/** A heading over a table that is as wide as the page. */
export function Part({
  title,
  beside,
  children,
}: {
  title: string;
  beside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className={classes.part}>
      <div className={classes.heading}>
        <Title id={id} order={2} size="h3">
          {title}
        </Title>
        {beside}
      </div>
      {children}
    </section>
  );
}
