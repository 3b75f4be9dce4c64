import type { Effect, Notice } from '@millrace/api';
import { Column, Entity, PrimaryColumn } from 'typeorm';

/** Only the write path writes these tables. */
export abstract class LoggedEntity {
  @PrimaryColumn('bigint') key!: string;
  @Column('integer', { name: 'namespace_id' }) namespaceId!: number;
  @Column('text', { name: 'workflow_id' }) workflowId!: string;
  @Column('text', { name: 'workflow_type' }) workflowType!: string;
  @Column('text', { name: 'element_id' }) elementId!: string;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
}

@Entity('effect')
export class EffectEntity extends LoggedEntity {
  @Column('text', { name: 'operation_key' }) operationKey!: string;
  @Column('text', { nullable: true }) compensates!: string | null;
  @Column('text') role!: Effect['role'];
  @Column('text') state!: Effect['state'];
  @Column('timestamptz', { name: 'updated_at' }) updatedAt!: Date;
  @Column('bytea', { nullable: true }) receipt!: Buffer | null;
}

@Entity('notice')
export class NoticeEntity extends LoggedEntity {
  @Column('text') owner!: string;
  @Column('text') reason!: Notice['reason'];
  @Column('bytea') body!: Buffer;
}
