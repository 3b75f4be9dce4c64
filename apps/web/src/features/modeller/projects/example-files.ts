import { flattenPaths } from '../scenarios/paths.ts';
import { baseNameOf, kindOf, type NamedContent } from '../workspace/files.ts';

const FILES = import.meta.glob<string>('../../../../../../processes/*/**/*.{bpmn,dmn,form,yaml}', {
  query: '?raw',
  import: 'default',
  eager: true,
});

export const exampleFiles = (example: string): NamedContent[] =>
  Object.entries(FILES)
    .filter(([path]) => path.includes(`/processes/${example}/`))
    .map(([path, content]) => ({
      name: baseNameOf(path),
      content: kindOf(path) === 'scenario' ? flattenPaths(content) : content,
    }));
