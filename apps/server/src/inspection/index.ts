import type { Feature } from '../feature.ts';
import { Histories } from './histories.ts';
import { InspectionController } from './inspection.controller.ts';
import { InspectionService } from './inspection.service.ts';
import { Relatives } from './relatives.ts';

/** Everything that can be asked about one instance. Start at `replay.ts`. */
export const inspection: Feature = {
  controllers: [InspectionController],
  providers: [Histories, InspectionService, Relatives],
};
