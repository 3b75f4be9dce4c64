import type { Feature } from '../feature.ts';
import { BulkController } from './bulk.controller.ts';
import { InstanceWork } from './instance-work.ts';
import { Matches } from './matches.ts';
import { OperationMoves } from './moves.ts';
import { OperationReader } from './operation-reader.ts';
import { Previews } from './previews.ts';
import { Proposals } from './proposals.ts';
import { OperationRunner } from './runner.ts';
import { OperationSettings } from './settings.ts';
import { WorkSource } from './work.ts';

export const bulk: Feature = {
  controllers: [BulkController],
  providers: [
    { provide: WorkSource, useClass: InstanceWork },
    Matches,
    OperationMoves,
    OperationReader,
    OperationRunner,
    OperationSettings,
    Previews,
    Proposals,
  ],
};
