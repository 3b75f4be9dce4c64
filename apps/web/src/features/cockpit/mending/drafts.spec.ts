import { routes } from '@millrace/api';
import { expect, it } from 'vitest';
import { ACTION_TYPES, blankAction, destinations, isComplete, toggleToken } from './drafts.ts';

it('takes a blank action for complete only if it needs no field, and the API takes it', () => {
  const complete = ACTION_TYPES.map(blankAction).filter(isComplete);
  expect(complete.map((action) => routes.previewAction.body.parse({ action }).action.type)).toEqual([
    'resolve',
    'cancel',
    'terminate',
  ]);
});

it('forgets the overridden guards when the move changes', () => {
  const move = { ...blankAction('modify'), terminate: ['ship'], activate: ['pay'], despite: ['pay'] };
  expect(toggleToken(move, 'pay', false)).toEqual({ ...blankAction('modify'), terminate: ['ship'], activate: [] });
});

it('offers a flow as a destination only if it leads into a join', () => {
  const flow = (sourceId: string, targetId: string) => ({
    id: sourceId + targetId,
    tag: 'sequenceFlow',
    sourceId,
    targetId,
  });
  const nodes = [
    { id: 'F', tag: 'parallelGateway' },
    { id: 'a', tag: 'task' },
    { id: 'J', tag: 'parallelGateway' },
  ];
  expect(destinations([...nodes, flow('s', 'F'), flow('F', 'a'), flow('a', 'J'), flow('F', 'J')])).toEqual([
    'F',
    'a',
    'J',
    'aJ',
    'FJ',
  ]);
});
