import { useSyncExternalStore } from 'react';
import type { BaseLocationHook } from 'wouter';
import { leaveFor } from '../forms/unsaved';

function subscribe(onChange: () => void): () => void {
  addEventListener('hashchange', onChange);
  return () => removeEventListener('hashchange', onChange);
}

function useHashParts(): { path: string; search: string } {
  const [path = '', ...search] = useSyncExternalStore(subscribe, () => location.hash)
    .replace(/^#?\/?/, '/')
    .split('?');
  return { path, search: search.join('?') };
}

function navigate(to: string, { replace = false } = {}): void {
  void leaveFor(to, () => {
    history[replace ? 'replaceState' : 'pushState'](null, '', `#${to}`);
    dispatchEvent(new HashChangeEvent('hashchange'));
  });
}

const useHashPath: BaseLocationHook = () => [useHashParts().path, navigate];

/** Unlike wouter's own hash hook, this keeps the query inside the hash, so it does not follow to the next screen. */
export const hashRouting = {
  hook: useHashPath,
  searchHook: () => useHashParts().search,
  hrefs: (href: string) => `#${href}`,
};
