import type { BaseLocationHook } from 'wouter';
import { create } from 'zustand';
import { leaveFor } from '../forms/unsaved';

const addressed = () => location.hash.replace(/^#?\/?/, '/');

/** The route on screen. It trails the address while the question about unsaved changes is open. */
const useShown = create(addressed);
const showAddressed = () => useShown.setState(addressed(), true);

// Back, Forward and the tray have changed the address already, so staying means putting it back.
addEventListener('hashchange', () => {
  void leaveFor(addressed(), showAddressed, () => history.pushState(null, '', `#${useShown.getState()}`));
});

function useHashParts(): { path: string; search: string } {
  const [path = '', ...search] = useShown().split('?');
  return { path, search: search.join('?') };
}

function navigate(to: string, { replace = false } = {}): void {
  // A redirect must not overwrite a newer address whose event is still on its way.
  if (replace && addressed() !== useShown.getState()) return;
  void leaveFor(to, () => {
    history[replace ? 'replaceState' : 'pushState'](null, '', `#${to}`);
    showAddressed();
  });
}

const useHashPath: BaseLocationHook = () => [useHashParts().path, navigate];

/** Unlike wouter's own hash hook, this keeps the query inside the hash, so it does not follow to the next screen. */
export const hashRouting = {
  hook: useHashPath,
  searchHook: () => useHashParts().search,
  hrefs: (href: string) => `#${href}`,
};
