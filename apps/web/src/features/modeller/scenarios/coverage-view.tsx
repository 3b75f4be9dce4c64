import { Minus } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { formatList } from '../../../shared/i18n/format.ts';
import { Empty } from '../../../shared/ui/states.tsx';
import { DiagramViewer, type Tone } from '../diagram/viewer/diagram-viewer.tsx';
import { t as tryWords } from '../try/messages.ts';
import { Badge } from '../try/watch/badge.tsx';
import { FileTabs } from '../try/watch/file-tabs.tsx';
import { nameIn } from '../try/words.ts';
import { useFiles } from '../workspace/index.ts';
import type { FileCoverage } from './check.ts';
import { t } from './messages.ts';
import classes from './scenarios.module.css';

const MAX_NAMED = 6;

function Painted({ coverage, xml, isPath }: { coverage: FileCoverage; xml: string; isPath: boolean }): ReactNode {
  const { file, elements, flows, reached, names } = coverage;
  const unreached = useMemo(() => [...elements.unreached, ...flows.unreached], [elements, flows]);
  const markers = useMemo(
    () =>
      Object.fromEntries<Tone>([
        ...reached.map((id) => [id, 'success'] as const),
        ...unreached.map((id) => [id, isPath ? 'faded' : 'warning'] as const),
      ]),
    [reached, unreached, isPath],
  );
  const overlays = (isPath ? [] : unreached).map((elementId) => ({
    elementId,
    content: (
      <Badge tone="warning" label={t('unreached', { name: nameIn(names, elementId) })}>
        <Minus size={12} strokeWidth={3} aria-hidden />
      </Badge>
    ),
  }));
  // An id tells the reader nothing: what has no name is counted, and the diagram shows where it is.
  const named = elements.unreached.filter((id) => nameIn(names, id) !== id).slice(0, MAX_NAMED);
  const count = elements.unreached.length - named.length;
  const listed = named.map((id) => tryWords('quoted', { name: nameIn(names, id) }));
  if (count > 0 && named.length > 0) listed.push(t('andMore', { count }));
  return (
    <>
      <div className={classes.canvas}>
        <DiagramViewer xml={xml} label={t('coverageOf', { file })} markers={markers} overlays={overlays} />
      </div>
      <p className={classes.caption}>
        {t('coverage', {
          elements: elements.total - elements.unreached.length,
          allElements: elements.total,
          flows: flows.total - flows.unreached.length,
          allFlows: flows.total,
        })}{' '}
        {listed.length > 0 && t('unreachedList', { names: formatList(listed) })}
      </p>
    </>
  );
}

interface Props {
  coverage: FileCoverage[];
  first?: string;
  /** It is one scenario's, so what it leaves out is no gap. */
  isPath?: boolean;
}

/** What scenarios reach, painted on the diagrams. It opens on `first`. */
export function CoverageView({ coverage, first, isPath = false }: Props): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const shown = coverage.find(({ file }) => file === (chosen ?? first)) ?? coverage[0];
  const file = useFiles().find(({ name }) => name === shown?.file);
  if (!shown || !file) return <Empty title={t('noDiagram')} />;
  return (
    <>
      <FileTabs files={coverage.map((each) => each.file)} shown={shown.file} show={setChosen} />
      <Painted key={file.id} coverage={shown} xml={file.content} isPath={isPath} />
    </>
  );
}
