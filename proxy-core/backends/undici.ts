// undici's index also loads fetch, caches, mocks and websockets, which is a tenth of the time to start.

import connect from 'undici/lib/api/api-connect.js';
import Dispatcher from 'undici/lib/dispatcher/dispatcher.js';

export { default as buildConnector } from 'undici/lib/core/connect.js';
export { default as Pool } from 'undici/lib/dispatcher/pool.js';
export { default as ProxyAgent } from 'undici/lib/dispatcher/proxy-agent.js';

// As its index does. A proxy's tunnel is opened with this.
Object.assign(Dispatcher.prototype, { connect });
