import type { Member } from "../generated/types.ts";
import { CHUNK_BYTES } from "./limits.ts";
import type { InputEvent, InputPosition, ProblemEvent } from "./types.ts";

type MemberHeader = Omit<Member, "once" | "offset">;

/** Numbers the members of a dataset, and drops the members before `start`. */
export class MemberWriter {
  /** The members started so far, including skipped ones. */
  memberCount: number;
  readonly #start: InputPosition;
  readonly #isSinglePass: boolean;

  /** `firstMember` is the index of the first member written. It must not exceed `start.member`. */
  constructor(start: InputPosition, firstMember: number, isSinglePass: boolean) {
    this.#start = start;
    this.memberCount = firstMember;
    this.#isSinglePass = isSinglePass;
  }

  /** Whether the current member is before `start`. */
  get isSkipping(): boolean {
    return this.memberCount <= this.#start.member;
  }

  /** Starts a member whose bytes will be written from `offset` on. The engine skips to `start`. */
  *startMember(header: MemberHeader, offset = 0): Generator<InputEvent> {
    this.memberCount++;
    if (!this.isSkipping) yield { kind: "member", ...header, offset, once: this.#isSinglePass };
  }

  /** Appends `bytes` to the current member. */
  *write(bytes: Uint8Array): Generator<Uint8Array> {
    if (this.isSkipping) return;
    for (let offset = 0; offset < bytes.length; offset += CHUNK_BYTES) {
      yield bytes.subarray(offset, offset + CHUNK_BYTES);
    }
  }

  /** Yields `problem`, unless it precedes `start` and so was reported by an earlier pass. */
  *report(problem: ProblemEvent): Generator<InputEvent> {
    const { member, offset } = this.#start;
    if (member + offset === 0 || !this.isSkipping) yield problem;
  }
}
