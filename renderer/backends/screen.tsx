import { useRoute } from 'wouter';
import { useConfig } from '../api/queries';
import { Loaded } from '../ui/states';
import { BackendList } from './backend-list';
import { BackendPage } from './backend-page';

export default function BackendsScreen() {
  const [, route] = useRoute('/backends/:id/:tab?');
  return (
    <Loaded query={useConfig()}>
      {(config) =>
        route ? (
          <BackendPage key={route.id} config={config} id={route.id} tab={route.tab} />
        ) : (
          <BackendList config={config} />
        )
      }
    </Loaded>
  );
}
