import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Theme } from '../../proxy-core/contract/desktop';

export const useTheme = create<{ theme: Theme }>()(
  persist(() => ({ theme: 'system' as Theme }), { name: 'tandem-theme' }),
);

/** Keeps the page's `data-theme` in step with the choice and, under `system`, with the desktop. */
export function followTheme(): void {
  const prefersDark = matchMedia('(prefers-color-scheme: dark)');
  const apply = () => {
    const { theme } = useTheme.getState();
    const system = prefersDark.matches ? 'dark' : 'light';
    document.documentElement.dataset.theme = theme === 'system' ? system : theme;
    void window.tandem?.setTheme(theme);
  };
  prefersDark.addEventListener('change', apply);
  useTheme.subscribe(apply);
  apply();
}
