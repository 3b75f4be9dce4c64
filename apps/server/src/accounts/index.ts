import type { Feature } from '../feature.ts';
import { Directory } from './directory.ts';
import { Expiry } from './expiry.ts';
import { FirstAccess } from './first-access.ts';
import { GroupsService } from './groups.service.ts';
import { HashingTurns } from './hashing-turns.ts';
import { ProfileController } from './profile.controller.ts';
import { SessionController } from './session.controller.ts';
import { Sessions } from './sessions.ts';
import { SignInService } from './sign-in.service.ts';
import { Throttle } from './throttle.ts';
import { UsersController } from './users.controller.ts';
import { UsersService } from './users.service.ts';

export const accounts: Feature = {
  controllers: [ProfileController, SessionController, UsersController],
  providers: [
    Directory,
    Expiry,
    FirstAccess,
    GroupsService,
    HashingTurns,
    Sessions,
    SignInService,
    Throttle,
    UsersService,
  ],
};
