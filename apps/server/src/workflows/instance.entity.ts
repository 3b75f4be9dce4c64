import type { Status } from '@millrace/api';
import { Column, Entity, PrimaryColumn } from 'typeorm';

/** The columns that searches read. Only the write path writes them. */
@Entity('instance')
export class InstanceEntity {
  @PrimaryColumn('bigint') key!: string;
  @Column('smallint') partition!: number;
  @Column('integer', { name: 'namespace_id' }) namespaceId!: number;
  @Column('text', { name: 'workflow_id' }) workflowId!: string;
  @Column('text', { name: 'workflow_type' }) workflowType!: string;
  @Column('integer', { name: 'process_version' }) version!: number;
  @Column('text', { name: 'task_queue' }) taskQueue!: string;
  @Column('text') status!: Status;
  @Column('text', { nullable: true }) outcome!: 'completed' | 'compensated' | null;
  @Column('boolean') parked!: boolean;
  @Column('timestamptz', { name: 'started_at' }) startTime!: Date;
  @Column('timestamptz', { name: 'closed_at', nullable: true }) closeTime!: Date | null;
}
