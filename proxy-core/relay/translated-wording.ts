import type { Frame } from '../protocols/events';
import type { Failure } from '../protocols/failure';
import type { StreamEncoder, Translation } from '../protocols/translation';
import type { Wording } from './outlet';

/** The client gets the chat answer's events, encoded in its own protocol. */
export class TranslatedWording implements Wording {
  private readonly encoder: StreamEncoder;

  constructor(
    private readonly translation: Translation,
    private readonly clientStreams: boolean,
  ) {
    this.encoder = translation.streamEncoder();
  }

  streams(): boolean {
    return this.clientStreams;
  }

  frames(frames: readonly Frame[]): string {
    let text = '';
    for (const { events } of frames) {
      for (const event of events) if (event.type !== 'error') text += this.encoder.push(event);
    }
    return text;
  }

  heartbeat(): string {
    return this.encoder.heartbeat();
  }

  end(failure: Failure | undefined): string {
    return this.encoder.end(failure);
  }

  whole(frames: readonly Frame[]): string {
    return this.translation.encodeWhole(frames.flatMap(({ events }) => events));
  }

  errorBody(): undefined {
    return undefined;
  }
}
