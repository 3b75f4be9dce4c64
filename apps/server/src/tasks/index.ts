import type { Feature } from '../feature.ts';
import { AssignmentsService } from './assignments.service.ts';
import { Drafts } from './drafts.ts';
import { TaskCommands } from './task-commands.ts';
import { TaskForms } from './task-forms.ts';
import { TaskReader } from './task-reader.ts';
import { TasksController } from './tasks.controller.ts';
import { TasksService } from './tasks.service.ts';

export const tasks: Feature = {
  controllers: [TasksController],
  providers: [AssignmentsService, Drafts, TaskCommands, TaskForms, TaskReader, TasksService],
};
