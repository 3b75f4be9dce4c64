import type { Role } from '@millrace/api';
import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

@Entity('namespace')
export class NamespaceEntity {
  @PrimaryGeneratedColumn('identity') id!: number;
  @Column('text') name!: string;
  @Column('smallint', { array: true }) partitions!: number[];
  @Column('integer', { default: 0 }) revision!: number;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
}

@Entity('api_key')
export class ApiKeyEntity {
  @PrimaryGeneratedColumn('identity', { type: 'bigint' }) id!: string;
  @Column('integer', { name: 'namespace_id', nullable: true }) namespaceId!: number | null;
  @Column('text') name!: string;
  @Column('text') role!: Role;
  @Column('bytea') hash!: Buffer;
  @Column('text', { name: 'made_by', nullable: true }) madeBy!: string | null;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
  @Column('timestamptz', { name: 'revoked_at', nullable: true }) revokedAt!: Date | null;
}
