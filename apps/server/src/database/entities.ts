import { ApiKeyEntity, NamespaceEntity } from '../access/entities.ts';
import {
  DefinitionEntity,
  DeploymentEntity,
  DeploymentMemberEntity,
  ResourceEntity,
  StartTriggerEntity,
} from '../deployments/entities.ts';
import { EffectEntity, NoticeEntity } from '../ledger/entities.ts';

export const entities = [
  ApiKeyEntity,
  DefinitionEntity,
  DeploymentEntity,
  DeploymentMemberEntity,
  EffectEntity,
  NamespaceEntity,
  NoticeEntity,
  ResourceEntity,
  StartTriggerEntity,
];
