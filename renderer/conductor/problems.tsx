import { Notice } from '../ui/notice';
import { useOverview } from './api';

/** Whatever keeps the conductor from running as it is set. */
export function Problems() {
  const overview = useOverview().data;
  if (!overview) return null;
  if (!overview.enabled) {
    return (
      <Notice tone="warn" title="The conductor is not running">
        The app was started with <code>TANDEM_CONDUCTOR</code> or <code>--conductor-config</code> set to off, so every
        request is relayed as it is.
      </Notice>
    );
  }
  return overview.problems.map((problem) => (
    <Notice key={problem} tone="bad" title="A settings file is broken">
      {problem} Mend the file, or save here: the broken one is then kept beside it.
    </Notice>
  ));
}
