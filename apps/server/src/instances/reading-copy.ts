import type { IncidentWait, InstanceState } from '@millrace/engine';
import type { Sql } from '../database/sql.ts';
import { readSetAside } from '../set-aside/incident.ts';
import { foldHistoryOf, salvage } from './history-fold.ts';
import { InstanceCopy } from './instance-copy.ts';
import { InstanceFault } from './instance-fault.ts';

const withIncident = (state: InstanceState, incident: IncidentWait | undefined): InstanceState =>
  incident ? { ...state, waits: { ...state.waits, [incident.serial]: incident } } : state;

/**
 * A copy for showing, never for deciding. A damaged state is read from the history instead, and an instance that is set
 * aside has an incident that says so. So no list or screen fails on such an instance, and none needs to know of them.
 */
export class ReadingCopy extends InstanceCopy {
  onDamage?: (fault: InstanceFault) => void;
  private isFromHistory = false;
  private incident?: Promise<IncidentWait | undefined>;

  override async read<Result>(sql: Sql, view: (state: InstanceState) => Result): Promise<Result> {
    const incident = this.isSetAside ? await (this.incident ??= readSetAside(sql, this.key)) : undefined;
    const look = (): Promise<Result> => super.read(sql, (state) => view(withIncident(state, incident)));
    try {
      return await look();
    } catch (fault) {
      if (!(fault instanceof InstanceFault) || this.isFromHistory) throw fault;
      const { version } = this;
      await this.turnToHistory(sql);
      const result = await look();
      // A view that fails on the stored state, and not on the same state folded anew, has found damage too.
      if (!this.isSetAside && (fault.kind === 'damaged' || this.version === version))
        this.onDamage?.(new InstanceFault(this, 'damaged', fault.cause));
      return result;
    }
  }

  private async turnToHistory(sql: Sql): Promise<void> {
    const folded = await foldHistoryOf(sql, this);
    this.adopt('flaw' in folded ? await salvage(sql, this, folded) : folded.state);
    this.isFromHistory = true;
  }
}
