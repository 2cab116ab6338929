import type { FileProblem } from '../../../proxy-core/contract/memory';
import { Notice } from '../../ui/notice';

/** Files are edited outside the app, which sends no event; so a screen that shows them looks again now and then. */
export const WATCHING_FILES = { refetchInterval: 3000 };

export function FileProblems({ title, problems }: { title: string; problems: readonly FileProblem[] }) {
  if (problems.length === 0) return null;
  return (
    <Notice tone="warn" title={title}>
      {problems.map(({ file, problem }) => (
        <p key={file}>
          <code>{file}</code>: {problem}
        </p>
      ))}
    </Notice>
  );
}
