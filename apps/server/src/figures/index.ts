import type { Feature } from '../feature.ts';
import { FiguresController } from './figures.controller.ts';
import { FiguresService } from './figures.service.ts';
import { TallyMerger } from './merger.ts';

export const figures: Feature = { controllers: [FiguresController], providers: [FiguresService, TallyMerger] };
