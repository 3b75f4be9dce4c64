import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { SeverityIcon } from '../problems/index.ts';
import { Items } from './item-views.tsx';
import { sectionTitle } from './labels.ts';
import { t } from './messages.ts';
import { usePanel } from './panel-context.ts';
import classes from './properties.module.css';
import { settingsIn, type Section } from './settings/items.ts';

/** What is in a folded section: its problems, or else how much is set. */
function Contents({ section: { items } }: { section: Section }): ReactNode {
  const { problems } = usePanel();
  const inside = settingsIn(items).flatMap((setting) => problems.get(setting) ?? []);
  if (inside.length > 0) {
    const severity = inside.some((each) => each.severity === 'error') ? 'error' : 'warning';
    return (
      <span className={classes.contents} data-severity={severity}>
        <SeverityIcon severity={severity} />
        {t('problems', { count: inside.length })}
      </span>
    );
  }
  // An id is always there.
  const counts = items.map((item) =>
    item.kind === 'list' ? item.rows.length : Number(item.kind === 'field' && item.value !== '' && !item.refusal),
  );
  const count = counts.reduce((sum, each) => sum + each, 0);
  return count > 0 && <span className={classes.contents}>{t('set', { count })}</span>;
}

interface Props {
  section: Section;
  isOpen: boolean;
  onToggle: () => void;
}

export function SectionView({ section, isOpen, onToggle }: Props): ReactNode {
  const { shown } = usePanel();
  const isGeneral = section.key === 'general';
  return (
    <section className={classes.section} tabIndex={-1}>
      {!isGeneral && (
        <h3>
          <button type="button" className={classes.fold} aria-expanded={isOpen} onClick={onToggle}>
            <ChevronRight size={14} aria-hidden />
            <span>{sectionTitle(section.key)}</span> {!isOpen && <Contents section={section} />}
          </button>
        </h3>
      )}
      {isOpen && (
        <div className={classes.items}>
          <Items items={section.items} elementId={shown.businessObject.id} />
        </div>
      )}
    </section>
  );
}
