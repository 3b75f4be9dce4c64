import { expect, it } from 'vitest';
import { instanceAction } from './actions.ts';
import { incidentRoutes } from './incidents.ts';

it.each([
  [{ action: 'throw', code: 'Refused' }, true],
  [{ action: 'throw' }, false],
  [{ action: 'retry', unknown: 1 }, false],
])('judges the resolution %j alike for one incident and as an action', (fields, isValid) => {
  expect(incidentRoutes.resolveIncident.body.safeParse({ ...fields, reason: 'A test' }).success).toBe(isValid);
  expect(instanceAction.safeParse({ ...fields, type: 'resolve' }).success).toBe(isValid);
});
