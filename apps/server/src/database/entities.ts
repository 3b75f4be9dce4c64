import { ApiKeyEntity, NamespaceEntity } from '../access/entities.ts';
import {
  DefinitionEntity,
  DeploymentEntity,
  DeploymentMemberEntity,
  ResourceEntity,
  StartTriggerEntity,
} from '../deployments/entities.ts';
import { EffectEntity, NoticeEntity } from '../ledger/entities.ts';
import { InstanceEntity } from '../workflows/instance.entity.ts';

export const entities = [
  ApiKeyEntity,
  DefinitionEntity,
  DeploymentEntity,
  DeploymentMemberEntity,
  EffectEntity,
  InstanceEntity,
  NamespaceEntity,
  NoticeEntity,
  ResourceEntity,
  StartTriggerEntity,
];
