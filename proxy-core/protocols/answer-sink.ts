import type { Frame } from './events';
import type { Failure } from './failure';

/**
 * Where an answer flows. Stages wrap one another: the meter feeds the guards, which feed the encoder or the client.
 * A request that does not stream delivers its whole answer as a single frame.
 */
export interface AnswerSink {
  /** The frames of one read, in order. */
  write(frames: readonly Frame[]): void;
  /** Called once, last. A failure that came as an upstream frame has been written as that frame too. */
  end(failure?: Failure): void;
}
