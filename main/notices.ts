import { app, session } from 'electron';
import { formatDate, formatUsd } from '../proxy-core/contract/format';
import type { BudgetStatus, CoreStatus } from '../proxy-core/contract/live';
import { getJson } from './connection';
import type { CoreLink } from './core-link';
import { type Notice, notify } from './notify';
import { desktopHasTray } from './tray-host';
import { addressLine } from './tray-summary';
import { hasUnsaved } from './unsaved';

function budgetNotice(percent: number, budget: BudgetStatus): Notice {
  const period = budget.period === 'day' ? 'daily' : 'monthly';
  const spent = `${formatUsd(budget.spent_micros)} of ${formatUsd(budget.usd * 1e6)} is spent.`;
  return {
    title: `${budget.label} has reached ${percent}% of its ${period} budget`,
    body: percent < 100 ? spent : `${spent} Paid requests stop until ${formatDate(budget.resets_ms)}.`,
    screen: 'budgets',
  };
}

async function explainWayBack(): Promise<void> {
  if (hasUnsaved() || (await desktopHasTray())) return;
  notify({
    title: 'Tandem Dash is still relaying',
    body: 'This desktop has no tray. Click here or start the app again to open it; Ctrl+Q in its window quits.',
  });
}

/** Everything that the app says unasked. */
export function giveNotices(link: CoreLink): void {
  link.on('connected', () =>
    getJson<CoreStatus>(link.api, '/v1/status').then(
      (status) => console.log(`Base URL  ${addressLine(status)}`),
      console.error,
    ),
  );
  link.on('live', (event) => event.type === 'budget' && notify(budgetNotice(event.percent, event.budget)));
  link.on('restarted', (cause) =>
    notify({
      title: 'The relay crashed and was restarted',
      body: `Running requests were cut off. The cause: ${cause}`,
    }),
  );
  link.on('tookOver', () =>
    notify({
      title: 'Tandem Dash has taken over',
      body: 'The server that it was showing has stopped, so the app now relays.',
    }),
  );

  app.on('browser-window-created', (_event, window) => window.on('close', explainWayBack));

  session.defaultSession.on('will-download', (_event, download) => {
    download.once('done', (_done, outcome) => {
      if (outcome !== 'interrupted') return;
      notify({ title: 'The export failed', body: `${download.getFilename()} could not be written to its end.` });
    });
  });
}
