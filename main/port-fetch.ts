import { MessageChannel, type MessagePort } from 'node:worker_threads';

interface Head {
  status: number;
  headers: [string, string][];
  hasBody: boolean;
}

/** Rejects when the port closes first, as it does when the other thread ends. */
export function nextMessage<Message>(port: MessagePort): Promise<Message> {
  return new Promise((resolve, reject) => {
    const closed = () => reject(new Error('The relay stopped before it had answered'));
    port.once('close', closed).once('message', (message: Message) => {
      port.off('close', closed);
      resolve(message);
    });
  });
}

/**
 * Receives a Response through a port of its own, whose other end `send` hands to `respondThrough`.
 * Each chunk is asked for, so a slow reader slows the writer, and closing either end cancels both.
 */
export async function receiveResponse(send: (port: MessagePort) => void): Promise<Response> {
  const { port1: port, port2 } = new MessageChannel();
  send(port2);
  const { hasBody, ...head } = await nextMessage<Head>(port);
  if (!hasBody) {
    port.close();
    return new Response(null, head);
  }
  const body = new ReadableStream<Uint8Array>(
    {
      start: (controller) => void port.once('close', () => controller.error(new Error('The answer was cut short'))),
      async pull(controller) {
        port.postMessage('more');
        const chunk = await nextMessage<Uint8Array | null>(port);
        if (chunk) return controller.enqueue(chunk);
        controller.close();
        port.close();
      },
      cancel: () => port.close(),
    },
    { highWaterMark: 0 },
  );
  return new Response(body, head);
}

export function respondThrough(port: MessagePort, response: Response): void {
  const reader = response.body?.getReader();
  port.postMessage({
    status: response.status,
    headers: [...response.headers],
    hasBody: Boolean(reader),
  } satisfies Head);
  if (!reader) return;
  port.on('message', () =>
    reader.read().then(
      ({ value }) => port.postMessage(value ?? null),
      () => port.close(),
    ),
  );
  // Cancelling a body that has failed rejects with that same failure.
  port.once('close', () => reader.cancel().catch(() => {}));
}
