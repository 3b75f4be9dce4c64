import { useEffect, type ReactNode } from 'react';
import { t } from '../messages.ts';
import classes from './ui.module.css';

export function usePageTitle(title: string): void {
  useEffect(() => {
    document.title = t('pageTitle', { title });
    return () => void (document.title = t('product'));
  }, [title]);
}

interface PageProps {
  title: string;
  /** Before the title: a way back, say. */
  leading?: ReactNode;
  actions?: ReactNode;
  /** Of the centred column, in pixels. With `full` the children lay themselves out, in a flex column. */
  width?: number | 'full';
  children: ReactNode;
}

/** A screen: its heading, which also names the browser's tab, and its content. */
export function Page({ title, leading, actions, width = 880, children }: PageProps): ReactNode {
  usePageTitle(title);
  return (
    <>
      <div className={classes.pageHeader}>
        {leading}
        <h1>{title}</h1>
        {actions}
      </div>
      {width === 'full' ? (
        children
      ) : (
        <div className={classes.pageBody} style={{ maxWidth: width }}>
          {children}
        </div>
      )}
    </>
  );
}
