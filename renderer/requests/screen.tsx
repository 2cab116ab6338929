import { Download } from 'lucide-react';
import { useLocation, useRoute } from 'wouter';
import { EXPORT_FORMATS } from '../../proxy-core/contract/usage';
import { buttonClass } from '../ui/button';
import { Card } from '../ui/card';
import { Page } from '../ui/page';
import { useFilter } from '../usage/filter';
import { FilterBar } from '../usage/filter-bar';
import { LedgerNotice } from '../usage/ledger-notice';
import { RequestDetail } from './detail';
import { RequestList } from './request-list';

export default function RequestsScreen() {
  const filter = useFilter('all');
  const [, opened] = useRoute('/requests/:id');
  const [, navigate] = useLocation();
  const exports = EXPORT_FORMATS.map((format) => (
    <a key={format} href={filter.apiPath(`export?format=${format}`)} download className={buttonClass()}>
      <Download aria-hidden className="size-3.5" />
      <span className="sr-only">Export</span> {format.toUpperCase()}
    </a>
  ));
  return (
    <Page fill title="Requests" description="Running requests first, then the history." actions={exports}>
      <FilterBar filter={filter} withOutcome />
      <LedgerNotice />
      <Card flush className="min-h-0 flex-1">
        <RequestList key={filter.apiPath('requests')} filter={filter} />
      </Card>
      {opened && (
        <RequestDetail key={opened.id} id={opened.id} onClose={() => navigate(filter.screenPath('/requests'))} />
      )}
    </Page>
  );
}
