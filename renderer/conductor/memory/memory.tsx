import { useRef } from 'react';
import { useSearchParams } from 'wouter';
import type { MemoryOverview } from '../../../proxy-core/contract/memory';
import { useApi } from '../../api/queries';
import { Loaded } from '../../ui/states';
import { WATCHING_FILES } from '../documents/file-problems';
import { Notes } from './notes';
import { Writer } from './writer';

export function Memory() {
  const overview = useApi<MemoryOverview>(['conductor', 'config'], '/v1/conductor/memory', WATCHING_FILES);
  const [params, setParams] = useSearchParams();
  // Chosen once, so that the list does not switch to another user under an open editor.
  const first = useRef<string>(undefined);
  return (
    <Loaded query={overview}>
      {({ owners, writer_today }) => {
        first.current ??= owners.find(({ notes }) => notes > 0)?.id ?? 'local';
        const owner = params.get('owner') ?? first.current;
        return (
          <>
            <Notes key={owner} owner={owner} owners={owners} onOwner={(chosen) => setParams({ owner: chosen })} />
            <Writer today={writer_today} />
          </>
        );
      }}
    </Loaded>
  );
}
