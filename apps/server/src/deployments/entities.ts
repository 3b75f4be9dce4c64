import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';

export type DefinitionKind = 'process' | 'decision' | 'form';

@Entity('deployment')
export class DeploymentEntity {
  @PrimaryGeneratedColumn('identity', { type: 'bigint' }) key!: string;
  @Column('integer', { name: 'namespace_id' }) namespaceId!: number;
  @Column('text', { name: 'created_by' }) createdBy!: string;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
}

@Entity('resource')
export class ResourceEntity {
  @PrimaryGeneratedColumn('identity', { type: 'bigint' }) key!: string;
  @Column('integer', { name: 'namespace_id' }) namespaceId!: number;
  @Column('bytea') checksum!: Buffer;
  @Column('bytea', { select: false }) content!: Buffer;
}

@Entity('definition')
export class DefinitionEntity {
  @PrimaryGeneratedColumn('identity', { type: 'bigint' }) key!: string;
  @Column('integer', { name: 'namespace_id' }) namespaceId!: number;
  @Column('text') kind!: DefinitionKind;
  @Column('text') id!: string;
  @Column('integer') version!: number;
  @Column('text', { name: 'version_tag', nullable: true }) versionTag!: string | null;
  @Column('text', { nullable: true }) name!: string | null;
  @Column('bigint', { name: 'target_ms', nullable: true }) targetMs!: string | null;
  @Column('boolean', { name: 'is_requestable' }) isRequestable!: boolean;
  @Column('text', { name: 'search_attributes', array: true }) searchAttributes!: string[];
  @Column('bigint', { name: 'resource_key' }) resourceKey!: string;
  @Column('text', { name: 'resource_name' }) resourceName!: string;
  @Column('bigint', { name: 'import_keys', array: true }) importKeys!: string[];
  @Column('bigint', { name: 'deployment_key' }) deploymentKey!: string;
}

@Entity('deployment_member')
export class DeploymentMemberEntity {
  @PrimaryColumn('bigint', { name: 'deployment_key' }) deploymentKey!: string;
  @PrimaryColumn('bigint', { name: 'definition_key' }) definitionKey!: string;
}

@Entity('start_trigger')
export class StartTriggerEntity {
  @PrimaryGeneratedColumn('identity', { type: 'bigint' }) key!: string;
  @Column('integer', { name: 'namespace_id' }) namespaceId!: number;
  @Column('text', { name: 'process_id' }) processId!: string;
  @Column('bigint', { name: 'definition_key' }) definitionKey!: string;
  @Column('text', { name: 'element_id' }) elementId!: string;
  @Column('text') kind!: 'message' | 'signal' | 'timer';
  @Column('text', { nullable: true }) name!: string | null;
  @Column('timestamptz', { name: 'due_at', nullable: true }) dueAt!: Date | null;
  @Column('bytea', { nullable: true }) cycle!: Buffer | null;
}
