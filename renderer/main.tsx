import './shell/no-eval';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { preloadConfig, queryClient } from './api/queries';
import { App } from './shell/app';
import { hashRouting } from './shell/hash-routing';
import { preloadFirstScreen } from './shell/screens';
import { followTheme } from './ui/theme';

followTheme();
// Else the screen's code would be asked for only after the configuration, and that only after the first draw.
preloadConfig();
preloadFirstScreen();

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <Router {...hashRouting}>
        <App />
      </Router>
    </QueryClientProvider>
  </StrictMode>,
);
