export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];

/** `window.tandem`: the few things that a browser cannot do. Each name is also its IPC channel. */
export interface DesktopBridge {
  startsAtLogin(): Promise<boolean>;
  /** Answers with the state that the system then reports, which may refuse. */
  setStartAtLogin(enabled: boolean): Promise<boolean>;
  /** Makes the title bar and `prefers-color-scheme` follow the page's choice. */
  setTheme(theme: Theme): Promise<void>;
  /** While true, closing, reloading and quitting ask first. */
  setUnsaved(unsaved: boolean): Promise<void>;
  showDataFolder(): Promise<void>;
}

declare global {
  interface Window {
    /** Absent in a browser. */
    tandem?: DesktopBridge;
  }
}
