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
// Else each would be asked for only once the one before it had been drawn.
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
