import type { Provider, Type } from '@nestjs/common';

/** What a folder adds to the server. */
export interface Feature {
  controllers: Type[];
  providers: Provider[];
}
