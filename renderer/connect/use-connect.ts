import type { ConnectModel, ConnectView } from '../../proxy-core/contract/connect';
import { useApi } from '../api/queries';

export function useConnect() {
  const query = useApi<ConnectView>(['config', 'status'], '/v1/connect');
  // Another machine knows the proxy by the address in its browser, and always needs a key of its own.
  const isRemote = query.data?.clients === null;
  return {
    ...query,
    data: query.data && { ...query.data, ...(isRemote && { origin: location.origin, key_needed: true }) },
  };
}

/** Model lists do not say what a model is for, but these names do. */
const CANNOT_CHAT = /embed|rerank|whisper|tts|dall-e|image|moderation/i;

/** The model with this id, or else the first that can hold a conversation. */
export function chosenModel(models: ConnectModel[], id: string | null | undefined): ConnectModel | undefined {
  return models.find((model) => model.id === id) ?? models.find((model) => !CANNOT_CHAT.test(model.id)) ?? models[0];
}
