import { defineMessages } from '../../../shared/i18n/catalogue.ts';

export const t = defineMessages('modellerComments', {
  comments: 'Comments',
  commentOn: 'Comment on {name}',
  wholeDiagram: 'the whole diagram',
  wholeDiagramTitle: 'The whole diagram',
  gone: '{id} (no longer in the diagram)',
  placeholder: 'Ask or explain something',
  post: 'Comment',
  reply: 'Reply',
  replyTo: 'Reply about {name}',
  resolve: 'Resolve',
  reopen: 'Reopen',
  resolvedBy: 'Resolved by {who}',
  showResolved: '{count, plural, one {# resolved thread} other {# resolved threads}}',
  none: 'No open comments',
  noneHint: 'Select an element to comment on it.',
  delete: 'Delete this comment',
  deleteTitle: 'Delete your comment?',
  deleteAction: 'Delete',
  mark: '{count, plural, one {# comment} other {# comments}} on {name}',
});
