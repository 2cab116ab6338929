import { Component, type ReactNode } from 'react';
import { Failed } from '../ui/states';

/** Keeps the navigation alive when a screen throws, or its code is gone after an upgrade. */
export class CrashBoundary extends Component<{ children: ReactNode }, { error: Error | null }> {
  override state: { error: Error | null } = { error: null };

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    const { error } = this.state;
    return error ? <Failed error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
