import { ClipboardList, FlaskConical, Table2, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FileKind } from './files.ts';

const ICONS = { bpmn: Workflow, dmn: Table2, form: ClipboardList, scenario: FlaskConical };

export function KindIcon({ kind, size = 15 }: { kind: FileKind; size?: number }): ReactNode {
  const Icon = ICONS[kind];
  return <Icon size={size} aria-hidden />;
}
