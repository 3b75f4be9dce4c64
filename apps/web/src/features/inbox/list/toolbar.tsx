import { Button, Menu } from '@mantine/core';
import { ArrowDownUp, ListFilter, X } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { useCounts } from '../counts.ts';
import { t } from '../messages.ts';
import { usePlace } from '../place.ts';
import { sortsOf } from '../selection.ts';
import { filtersOf } from './filters.ts';
import classes from './list.module.css';
import { SavedFilters } from './saved-filters.tsx';
import { SearchBox } from './search-box.tsx';
import { OptionItem, ToolMenu } from './tool-menu.tsx';

export function Toolbar(): ReactNode {
  const { selection, select } = usePlace();
  const filters = filtersOf(selection, useCounts().data?.processes);
  const applied = filters.flatMap(({ options }) => options.filter(({ isOn }) => isOn));
  const sorts = sortsOf(selection.view);
  return (
    <div className={classes.toolbar}>
      <div className={classes.tools}>
        <SearchBox />
        {filters.length > 0 && (
          <ToolMenu label={t('filter')} icon={ListFilter}>
            {filters.map(({ name, options }) => (
              <Fragment key={name}>
                <Menu.Label>{t(`filter.${name}`)}</Menu.Label>
                {options.map(({ label, isOn, toggled }, index) => (
                  <OptionItem key={index} label={label} isOn={isOn} onClick={() => select(toggled)} />
                ))}
              </Fragment>
            ))}
          </ToolMenu>
        )}
        <ToolMenu label={t('sort')} icon={ArrowDownUp}>
          {sorts.map((sort) => (
            <OptionItem
              key={sort}
              label={t(`sort.${sort}`)}
              isOn={sort === (selection.sort ?? sorts[0])}
              onClick={() => select({ ...selection, sort })}
            />
          ))}
        </ToolMenu>
        <SavedFilters />
      </div>
      {applied.length > 0 && (
        <div className={classes.applied}>
          {applied.map(({ label, toggled }, index) => (
            <Button
              key={index}
              variant="default"
              size="compact-sm"
              fz="xs"
              rightSection={<X size={12} aria-hidden />}
              aria-label={t('removeFilter', { label })}
              onClick={() => select(toggled)}
            >
              {label}
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}
